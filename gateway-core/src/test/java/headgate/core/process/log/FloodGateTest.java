package headgate.core.process.log;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.time.Instant;
import java.util.logging.Level;
import java.util.logging.LogRecord;
import java.util.logging.StreamHandler;
import org.junit.jupiter.api.Test;

class FloodGateTest {
    private final ByteArrayOutputStream out = new ByteArrayOutputStream();
    private final FloodGate gate = new FloodGate(new StreamHandler(out, new LineFormat()));

    private void log(int second, String logger, String message) {
        LogRecord event = new LogRecord(Level.WARNING, message);
        event.setLoggerName(logger);
        event.setInstant(Instant.ofEpochSecond(1000 + second));
        gate.publish(event);
    }

    @Test
    void aLibrarysFloodIsCutShortAndCountedWhileOurOwnLinesPass() {
        for (int i = 0; i < 1000; i++) {
            log(0, "org.xnio", "again");
        }
        log(1, "headgate.core", "ours");
        log(10, "org.xnio", "later");
        gate.flush();
        assertThat(out.toString(UTF_8).lines().skip(FloodGate.LIBRARY_LINES).map(line -> line.split("WARN +", 2)[1]))
                .containsExactly(
                        "too many lines from libraries; leaving them out for up to 10 s",
                        "ours",
                        "990 lines from libraries were left out",
                        "org.xnio: later");
    }
}
