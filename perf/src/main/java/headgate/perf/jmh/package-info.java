/** Microbenchmarks, run by {@code ./headgate perf jmh}. */
@NullMarked
package headgate.perf.jmh;

import org.jspecify.annotations.NullMarked;
