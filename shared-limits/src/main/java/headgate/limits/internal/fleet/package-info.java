/** One instance's side of a limit that a fleet shares. Not API. */
@NullMarked
package headgate.limits.internal.fleet;

import org.jspecify.annotations.NullMarked;
