package headgate.perf.suite;

import headgate.perf.load.ClosedLoop;
import headgate.perf.load.Outcome;
import headgate.perf.load.Tally;
import headgate.perf.rig.Usage;
import java.net.URI;
import java.time.Duration;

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

    static FullLoad measure(URI uri, int connections, Usage usage, Duration span) throws InterruptedException {
        Tally tally = new Tally();
        try (ClosedLoop _ = ClosedLoop.start(uri, connections, tally)) {
            Thread.sleep(RUN_UP);
            FullLoad before = soFar(tally, usage);
            Thread.sleep(span);
            return soFar(tally, usage).minus(before);
        }
    }

    /** Keeps a few requests in flight for a fixed time, and returns how many there were in all. */
    static long run(URI uri, Duration span) throws InterruptedException {
        Tally tally = new Tally();
        try (ClosedLoop _ = ClosedLoop.start(uri, FEW_CONNECTIONS, tally)) {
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

    private static FullLoad soFar(Tally tally, Usage usage) {
        long compiler = usage.compilerNanos();
        long work = usage.cpuNanos() - compiler;
        long failed = tally.count(Outcome.FAILED) + tally.count(Outcome.REFUSED);
        return new FullLoad(tally.count(Outcome.OK), failed, System.nanoTime(), work, compiler);
    }
}
