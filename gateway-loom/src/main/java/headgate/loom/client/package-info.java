/** Takes a client from its socket to an Undertow exchange, and guards what Undertow reads from it. */
@NullMarked
package headgate.loom.client;

import org.jspecify.annotations.NullMarked;
