/** A gateway as a process: its ports, signals, background work and drain. */
@NullMarked
package headgate.core.process;

import org.jspecify.annotations.NullMarked;
