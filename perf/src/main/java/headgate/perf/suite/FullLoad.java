package headgate.perf.suite;

import headgate.perf.load.ClosedLoop;
import headgate.perf.load.Outcome;
import headgate.perf.load.Tally;
import headgate.perf.load.Target;
import headgate.perf.rig.Usage;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;

/**
 * What a process did during one span of closed-loop load.
 *
 * @param workNanos its CPU time, less {@code compilerNanos}
 */
record FullLoad(long answered, long failed, long wallNanos, long workNanos, long compilerNanos) {
    static final int CONNECTIONS = 64;
    static final int FEW_CONNECTIONS = 8;

    /** Left out of the span, so that it covers no connecting. */
    static final Duration RUN_UP = Duration.ofMillis(100);

    /** At full load, a proxy that uses less of its cores than this was waiting for the generator or the service. */
    static final double SATURATED = 0.85;

    static FullLoad measure(Pressure pressure, Usage usage, Duration span) throws InterruptedException {
        // One for each thread, so that the threads share no lock.
        List<Tally> tallies =
                Stream.generate(Tally::new).limit(pressure.threads()).toList();
        List<ClosedLoop> loops = tallies.stream()
                .map(tally -> ClosedLoop.start(pressure.target(), pressure.callers(), tally))
                .toList();
        try {
            Thread.sleep(RUN_UP);
            FullLoad before = soFar(tallies, pressure.counted(), usage);
            Thread.sleep(span);
            return soFar(tallies, pressure.counted(), usage).minus(before);
        } finally {
            loops.forEach(ClosedLoop::close);
        }
    }

    /** Keeps a few requests in flight for a fixed time, and returns how many there were in all. */
    static long run(URI uri, Duration span) throws InterruptedException {
        Tally tally = new Tally();
        try (ClosedLoop _ = ClosedLoop.start(new Target(uri), FEW_CONNECTIONS, tally)) {
            Thread.sleep(span);
        }
        return tally.total();
    }

    double perSecond() {
        return answered * 1e9 / wallNanos;
    }

    double cpuMicros() {
        // The two clocks behind workNanos tick apart, so it can be a tick below zero.
        return Math.max(0, workNanos) / 1000.0 / answered;
    }

    /** The share of one core that the process used. */
    double busy() {
        return (double) (workNanos + compilerNanos) / wallNanos;
    }

    double compiling() {
        return (double) compilerNanos / wallNanos;
    }

    private FullLoad minus(FullLoad before) {
        return new FullLoad(
                answered - before.answered,
                failed - before.failed,
                wallNanos - before.wallNanos,
                workNanos - before.workNanos,
                compilerNanos - before.compilerNanos);
    }

    private static FullLoad soFar(List<Tally> tallies, Outcome counted, Usage usage) {
        long compiler = usage.compilerNanos();
        long work = usage.cpuNanos() - compiler;
        long failed =
                count(tallies, Outcome.FAILED) + (counted == Outcome.REFUSED ? 0 : count(tallies, Outcome.REFUSED));
        return new FullLoad(count(tallies, counted), failed, System.nanoTime(), work, compiler);
    }

    private static long count(List<Tally> tallies, Outcome outcome) {
        return tallies.stream().mapToLong(tally -> tally.count(outcome)).sum();
    }
}
