/** Which route a request takes, however its path is spelt. */
@NullMarked
package headgate.core.routing;

import org.jspecify.annotations.NullMarked;
