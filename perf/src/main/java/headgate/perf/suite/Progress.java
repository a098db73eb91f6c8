package headgate.perf.suite;

import java.io.PrintWriter;
import java.time.Duration;
import java.util.function.LongSupplier;

/** Prints each step with the time left. A suite that runs early or late does not shift the later suites' share. */
public final class Progress {
    private final PrintWriter out;
    private final LongSupplier nanoClock;
    private Duration laterSuites;
    private String suite = "";
    private long suiteEndNanos;

    public Progress(PrintWriter out, Duration planned, LongSupplier nanoClock) {
        this.out = out;
        this.laterSuites = planned;
        this.nanoClock = nanoClock;
    }

    public void begin(String name, Duration planned) {
        suite = name;
        laterSuites = laterSuites.minus(planned);
        expect(planned);
    }

    /** Corrects how much longer the current suite will take. */
    void expect(Duration remaining) {
        suiteEndNanos = nanoClock.getAsLong() + remaining.toNanos();
    }

    void expectAtLeast(Duration remaining) {
        if (leftInSuite().compareTo(remaining) < 0) {
            expect(remaining);
        }
    }

    Duration leftInSuite() {
        return Duration.ofNanos(Math.max(0, suiteEndNanos - nanoClock.getAsLong()));
    }

    void step(String what) {
        Duration left = laterSuites.plus(leftInSuite());
        out.printf("%2d:%02d left  %s: %s%n", left.toMinutes(), left.toSecondsPart(), suite, what);
        out.flush();
    }
}
