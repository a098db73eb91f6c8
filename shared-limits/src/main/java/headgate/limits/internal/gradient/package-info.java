/** The limit that follows latency. Not API. */
@NullMarked
package headgate.limits.internal.gradient;

import org.jspecify.annotations.NullMarked;
