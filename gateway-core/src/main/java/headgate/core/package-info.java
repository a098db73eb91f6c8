/** The seam between the gateway's decisions and an engine's sockets. It joins Headgate's modules and is not an API. */
@NullMarked
package headgate.core;

import org.jspecify.annotations.NullMarked;
