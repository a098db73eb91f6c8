/** Listens for clients, and turns HTTP/1 and HTTP/2 into {@link ClientExchange}s. */
@NullMarked
package headgate.reactive.client;

import org.jspecify.annotations.NullMarked;
