package headgate.core.process.log;

import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.util.Locale;
import java.util.logging.Formatter;
import java.util.logging.Level;
import java.util.logging.LogRecord;

/** {@code TIME LEVEL message}, with a library's logger named and an exception summed up on the same line. */
final class LineFormat extends Formatter {
    private static final int MAX_CAUSES = 5;
    private static final int MAX_FRAMES = 8;
    private static final DateTimeFormatter TIME =
            new DateTimeFormatterBuilder().appendInstant(3).toFormatter(Locale.ROOT);

    @Override
    public String format(LogRecord event) {
        StringBuilder text = new StringBuilder();
        if (!isOurs(event)) {
            text.append(event.getLoggerName()).append(": ");
        }
        text.append(formatMessage(event));
        Throwable thrown = event.getThrown();
        if (thrown != null) {
            describe(thrown, text);
        }
        Instant time = event.getInstant();
        return TIME.format(time) + " " + word(event.getLevel()) + " " + Logs.printable(text.toString()) + "\n";
    }

    static boolean isOurs(LogRecord event) {
        String logger = event.getLoggerName();
        return logger != null && logger.startsWith("headgate");
    }

    private static void describe(Throwable thrown, StringBuilder text) {
        Throwable deepest = thrown;
        text.append(": ").append(thrown);
        for (int i = 0; i < MAX_CAUSES && deepest.getCause() != null; i++) {
            deepest = deepest.getCause();
            text.append("; caused by ").append(deepest);
        }
        StackTraceElement[] frames = deepest.getStackTrace();
        for (int i = 0; i < Math.min(frames.length, MAX_FRAMES); i++) {
            text.append(i == 0 ? " at " : " < ").append(frames[i]);
        }
    }

    private static String word(Level level) {
        if (level.intValue() >= Level.SEVERE.intValue()) {
            return "ERROR";
        }
        if (level.intValue() >= Level.WARNING.intValue()) {
            return "WARN ";
        }
        return level.intValue() >= Level.INFO.intValue() ? "INFO " : "DEBUG";
    }
}
