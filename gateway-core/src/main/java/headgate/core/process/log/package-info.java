/** The format of the process's own log. */
@NullMarked
package headgate.core.process.log;

import org.jspecify.annotations.NullMarked;
