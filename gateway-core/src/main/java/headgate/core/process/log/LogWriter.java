package headgate.core.process.log;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.logging.Handler;
import java.util.logging.Level;
import java.util.logging.LogRecord;

/**
 * Writes the log on a thread of its own, so that a pipe which nobody reads stops nothing else. Lines that find its
 * queue full are dropped, and counted in a later line.
 */
final class LogWriter extends Handler {
    static final int MAX_WAITING_BYTES = 1 << 20;
    private static final Duration LAST_FLUSH = Duration.ofSeconds(1);
    private static final byte[] END = {};

    private final LineFormat format = new LineFormat();
    private final BlockingQueue<byte[]> lines = new LinkedBlockingQueue<>();
    private final AtomicInteger waitingBytes = new AtomicInteger();
    private final AtomicLong dropped = new AtomicLong();
    private final OutputStream out;
    private final Thread thread;

    LogWriter(OutputStream out) {
        this.out = out;
        this.thread = Thread.ofPlatform().name("headgate-log").daemon().start(this::writeAll);
    }

    @Override
    public void publish(LogRecord event) {
        byte[] line = format.format(event).getBytes(UTF_8);
        // A line longer than the whole bound still passes when nothing else waits.
        if (waitingBytes.getAndAdd(line.length) < MAX_WAITING_BYTES) {
            lines.add(line);
        } else {
            waitingBytes.addAndGet(-line.length);
            dropped.incrementAndGet();
        }
    }

    private void writeAll() {
        try {
            for (byte[] line = lines.take(); line.length > 0; line = lines.take()) {
                write(line);
                if (waitingBytes.addAndGet(-line.length) == 0 && dropped.get() > 0) {
                    write(lossNotice());
                }
            }
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        }
    }

    private byte[] lossNotice() {
        LogRecord notice =
                new LogRecord(Level.WARNING, dropped.getAndSet(0) + " lines were lost while the log was not read");
        notice.setLoggerName(LogWriter.class.getName());
        return format.format(notice).getBytes(UTF_8);
    }

    private void write(byte[] line) {
        try {
            out.write(line);
        } catch (IOException _) {
            // There is nowhere else to say so.
        }
    }

    @Override
    public void flush() {}

    /** Writes what is waiting, unless the destination is stuck. The JDK calls it as the process ends. */
    @Override
    public void close() {
        lines.add(END);
        try {
            thread.join(LAST_FLUSH);
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        }
    }
}
