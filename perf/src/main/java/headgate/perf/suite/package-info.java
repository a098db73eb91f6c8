/** The measurements. */
@NullMarked
package headgate.perf.suite;

import org.jspecify.annotations.NullMarked;
