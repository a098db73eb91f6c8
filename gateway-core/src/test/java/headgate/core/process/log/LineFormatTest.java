package headgate.core.process.log;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.time.Instant;
import java.util.logging.Level;
import java.util.logging.LogRecord;
import org.junit.jupiter.api.Test;

class LineFormatTest {
    private static LogRecord event(String logger, Level level, String message) {
        LogRecord event = new LogRecord(level, message);
        event.setLoggerName(logger);
        event.setInstant(Instant.parse("2026-03-02T10:15:00Z"));
        return event;
    }

    @Test
    void textCannotForgeALineOrSteerATerminal() {
        assertThat(new LineFormat().format(event("headgate.core", Level.INFO, "caf\u00e9\r\nx\u001b[2J\u202e {0}")))
                .isEqualTo("2026-03-02T10:15:00.000Z INFO  caf\u00e9\\u000d\\nx\\u001b[2J\\u202e {0}\n");
    }

    @Test
    void aLibrarysFailureIsNamedAndFitsOneLine() {
        LogRecord event = event("io.undertow", Level.SEVERE, "failed");
        event.setThrown(new IllegalStateException("outer", new IOException("two\nlines")));
        assertThat(new LineFormat().format(event))
                .hasLineCount(1)
                .startsWith(
                        "2026-03-02T10:15:00.000Z ERROR io.undertow: failed: java.lang.IllegalStateException: outer;"
                                + " caused by java.io.IOException: two\\nlines at headgate.core.process.log.LineFormatTest.");
    }
}
