/** Follows the core's steps for one request, as blocking code. */
@NullMarked
package headgate.loom.call;

import org.jspecify.annotations.NullMarked;
