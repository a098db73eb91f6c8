/** Times calls piece by piece, learns their kinds, and parks those that do not load the service. Not public API. */
@NullMarked
package headgate.limits.internal.calls;

import org.jspecify.annotations.NullMarked;
