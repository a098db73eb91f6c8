/** The {@code perf} command. */
@NullMarked
package headgate.perf;

import org.jspecify.annotations.NullMarked;
