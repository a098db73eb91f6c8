/** One request from its head to its last byte: every decision, and no I/O. */
@NullMarked
package headgate.core.call;

import org.jspecify.annotations.NullMarked;
