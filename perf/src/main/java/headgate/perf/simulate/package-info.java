/** Plays scenarios to real limiters on fake time, and scores how well each protects a model of a service. */
@NullMarked
package headgate.perf.simulate;

import org.jspecify.annotations.NullMarked;
