/** Load generators, and a service of limited capacity to aim them at. */
@NullMarked
package headgate.perf.load;

import org.jspecify.annotations.NullMarked;
