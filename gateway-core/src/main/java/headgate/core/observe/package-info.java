/** What the gateway tells about its calls and its state. Metrics, the access log and traces attach here. */
@NullMarked
package headgate.core.observe;

import org.jspecify.annotations.NullMarked;
