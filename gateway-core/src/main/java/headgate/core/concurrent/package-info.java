/** Counts that many cores change at once. */
@NullMarked
package headgate.core.concurrent;

import org.jspecify.annotations.NullMarked;
