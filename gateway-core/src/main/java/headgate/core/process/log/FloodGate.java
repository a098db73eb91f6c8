package headgate.core.process.log;

import java.time.Duration;
import java.time.Instant;
import java.util.logging.Handler;
import java.util.logging.Level;
import java.util.logging.LogRecord;

/**
 * Passes on a bounded number of events. A library may log once for each socket when something breaks, which would
 * bury the cause and fill the disk. Libraries have a share of their own, so they cannot silence the gateway.
 */
final class FloodGate extends Handler {
    static final int LIBRARY_LINES = 10;

    private static final int OWN_LINES = 500;
    private static final Duration WINDOW = Duration.ofSeconds(10);

    private final Handler next;
    private final Share libraries = new Share("libraries", LIBRARY_LINES);
    private final Share own = new Share("the gateway", OWN_LINES);

    FloodGate(Handler next) {
        this.next = next;
    }

    @Override
    public synchronized void publish(LogRecord event) {
        (LineFormat.isOurs(event) ? own : libraries).publish(event);
    }

    @Override
    public void flush() {
        next.flush();
    }

    @Override
    public void close() {
        next.close();
    }

    private final class Share {
        private final String whose;
        private final int lines;
        private Instant windowStart = Instant.EPOCH;
        private long seen;

        Share(String whose, int lines) {
            this.whose = whose;
            this.lines = lines;
        }

        void publish(LogRecord event) {
            // The wall clock may also step back.
            if (Duration.between(windowStart, event.getInstant()).abs().compareTo(WINDOW) >= 0) {
                if (seen > lines) {
                    say((seen - lines) + " lines from " + whose + " were left out");
                }
                windowStart = event.getInstant();
                seen = 0;
            }
            if (++seen <= lines) {
                next.publish(event);
            } else if (seen == lines + 1) {
                say("too many lines from " + whose + "; leaving them out for up to " + WINDOW.toSeconds() + " s");
            }
        }

        private void say(String message) {
            LogRecord notice = new LogRecord(Level.WARNING, message);
            notice.setLoggerName(FloodGate.class.getName());
            next.publish(notice);
        }
    }
}
