package headgate.perf.suite;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

class ProgressTest {
    @Test
    void aSuiteThatOverrunsTakesNothingFromTheLaterOnes() {
        StringWriter out = new StringWriter();
        AtomicLong seconds = new AtomicLong();
        Progress progress =
                new Progress(new PrintWriter(out), Duration.ofSeconds(125), () -> seconds.get() * 1_000_000_000);

        progress.begin("first", Duration.ofSeconds(60));
        seconds.set(20);
        progress.step("early");
        seconds.set(90);
        progress.step("late");

        assertThat(out.toString().lines()).containsExactly(" 1:45 left  first: early", " 1:05 left  first: late");
    }
}
