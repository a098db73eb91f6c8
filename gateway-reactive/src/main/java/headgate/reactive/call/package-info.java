/** Follows the core's steps for one request, between a client's exchange and a server's codec. */
@NullMarked
package headgate.reactive.call;

import org.jspecify.annotations.NullMarked;
