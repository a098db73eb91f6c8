/** Starts proxies as separate processes, and reads what they use. */
@NullMarked
package headgate.perf.rig;

import org.jspecify.annotations.NullMarked;
