/** Runs the handlers of the {@code undertow-handlers} file before Headgate's routes. */
@NullMarked
package headgate.loom.undertow;

import org.jspecify.annotations.NullMarked;
