/** One request on a server's wire, in HTTP/1.1 or HTTP/2. */
@NullMarked
package headgate.loom.server;

import org.jspecify.annotations.NullMarked;
