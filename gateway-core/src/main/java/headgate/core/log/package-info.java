/** The format of the process's own log. */
@NullMarked
package headgate.core.log;

import org.jspecify.annotations.NullMarked;
