package headgate.perf.suite;

import headgate.perf.load.Arrivals;
import headgate.perf.load.OpenLoop;
import headgate.perf.load.Outcome;
import headgate.perf.load.Tally;
import headgate.perf.rig.Usage;
import java.net.URI;
import java.time.Duration;
import java.util.Optional;

/** One turn of one proxy: full load with small bodies, a light open-loop load for latency, then large bodies. */
record OverheadRound(FullLoad small, Tally latency, double lagMillis, FullLoad large, Optional<Double> residentMib) {
    /** Low enough for the slowest baseline to keep up with on one core. */
    static final int LATENCY_RATE = 1000;

    private static final Duration DEADLINE = Duration.ofSeconds(2);

    static OverheadRound measure(URI uri, Usage usage, Duration span) throws InterruptedException {
        FullLoad small = FullLoad.measure(Pressure.gets(uri, FullLoad.CONNECTIONS), usage, span);
        Tally latency = new Tally();
        double lagMillis;
        Arrivals arrivals = Arrivals.random(_ -> LATENCY_RATE, span.plus(FullLoad.RUN_UP));
        try (OpenLoop load = OpenLoop.start(uri, arrivals, DEADLINE, (due, nanos, outcome) -> {
            if (due >= FullLoad.RUN_UP.toNanos()) {
                latency.record(due, nanos, outcome);
            }
        })) {
            load.await();
            lagMillis = load.lagMillis();
        }
        FullLoad large = FullLoad.measure(
                Pressure.gets(uri.resolve("/large"), FullLoad.FEW_CONNECTIONS), usage, span.dividedBy(2));
        return new OverheadRound(small, latency, lagMillis, large, usage.residentMib());
    }

    /** How long {@link #measure} takes. */
    static Duration length(Duration span) {
        return span.multipliedBy(5).dividedBy(2).plus(FullLoad.RUN_UP.multipliedBy(4));
    }

    long failed() {
        return small.failed() + large.failed() + latency.total() - latency.count(Outcome.OK);
    }
}
