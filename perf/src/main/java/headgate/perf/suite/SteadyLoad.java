package headgate.perf.suite;

import headgate.perf.load.Arrivals;
import headgate.perf.load.LoadThread;
import headgate.perf.load.OpenLoop;
import headgate.perf.load.Outcome;
import headgate.perf.load.Tally;
import headgate.perf.load.Target;
import java.time.Duration;
import java.util.concurrent.atomic.LongAdder;

/**
 * What came of evenly spaced requests at one rate.
 *
 * @param goodput good answers a second, counted as they arrived, so never more than the service can do
 */
record SteadyLoad(double rate, double goodput, Tally tally, double lagMillis) {
    /** Answers are counted over a span as long as the load's, shifted by {@code usualLatency}. */
    static SteadyLoad measure(Target target, double rate, Duration span, Duration deadline, Duration usualLatency)
            throws InterruptedException {
        Tally tally = new Tally();
        LongAdder inTime = new LongAdder();
        long end = span.plus(usualLatency).toNanos();
        try (OpenLoop load = OpenLoop.start(
                new LoadThread("load"), target, Arrivals.even(_ -> rate, span), deadline, (due, nanos, outcome) -> {
                    tally.record(due, nanos, outcome);
                    if (outcome == Outcome.OK && due + nanos <= end) {
                        inTime.increment();
                    }
                })) {
            load.await();
            return new SteadyLoad(rate, inTime.sum() * 1e9 / span.toNanos(), tally, load.lagMillis());
        }
    }

    /** Gives the service time to work off the requests whose clients gave up, but no more than {@code most}. */
    void coolDown(Duration most) throws InterruptedException {
        Thread.sleep(
                (long) Math.min((double) most.toMillis(), 1000 * tally.count(Outcome.LATE) / Math.max(1, goodput)));
    }
}
