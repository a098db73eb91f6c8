/** Spreads writes over cache lines, so that cores do not wait for each other. */
@NullMarked
package headgate.limits.internal.concurrent;

import org.jspecify.annotations.NullMarked;
