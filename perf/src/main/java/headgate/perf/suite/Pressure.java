package headgate.perf.suite;

import headgate.perf.load.Outcome;
import headgate.perf.load.Target;
import java.net.URI;

/**
 * A closed-loop load.
 *
 * @param callers requests in flight, on each of the generator's {@code threads}
 * @param counted the outcome that it is meant to measure
 */
record Pressure(Target target, int callers, int threads, Outcome counted) {
    static Pressure gets(URI uri, int callers) {
        return new Pressure(new Target(uri), callers, 1, Outcome.OK);
    }
}
