/** What HTTP asks of a proxy: framing, targets, forwarded fields and the gateway's own answers. */
@NullMarked
package headgate.core.http;

import org.jspecify.annotations.NullMarked;
