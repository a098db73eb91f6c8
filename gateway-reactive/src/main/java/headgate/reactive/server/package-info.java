/** Connects to servers, and puts one request on the wire through a {@link ServerCodec}. */
@NullMarked
package headgate.reactive.server;

import org.jspecify.annotations.NullMarked;
