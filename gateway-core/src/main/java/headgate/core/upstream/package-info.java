/** Pools of servers: which one to use, which are healthy, and when to try another. */
@NullMarked
package headgate.core.upstream;

import org.jspecify.annotations.NullMarked;
