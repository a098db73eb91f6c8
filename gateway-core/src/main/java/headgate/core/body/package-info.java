/** The stages that a body passes where the file asks for {@code buffer} or {@code compress}. */
@NullMarked
package headgate.core.body;

import org.jspecify.annotations.NullMarked;
