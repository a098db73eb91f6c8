package headgate.core.metrics;

import static java.lang.System.Logger.Level.INFO;
import static java.lang.System.Logger.Level.WARNING;

import headgate.core.config.Config;
import headgate.core.config.ConfigException;
import headgate.core.observe.CallRecord;
import java.io.ByteArrayOutputStream;
import java.io.FileDescriptor;
import java.io.FileNotFoundException;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.LongAdder;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Writes a JSON line for each call, on a thread of its own. A request only ever adds to a bounded queue: when the
 * destination is slow or broken, lines are dropped and counted.
 */
final class AccessLog implements AutoCloseable {
    static final int MAX_WAITING = 16_384;

    private static final System.Logger LOG = System.getLogger(AccessLog.class.getName());
    /** Clients choose how long their lines are. */
    static final int MAX_WAITING_CHARS = 4 << 20;

    private static final int MAX_REDIRECTS = 8;
    private static final int BATCH_BYTES = 64 * 1024;

    /** The writer polls, so that a request never pays for waking it. */
    private static final Duration POLL = Duration.ofMillis(20);

    private static final Duration LAST_FLUSH = Duration.ofSeconds(2);

    sealed interface Item permits AccessLine, Redirect {}

    private record Redirect(@Nullable OutputStream to) implements Item {}

    private final Queue<Item> items = new ConcurrentLinkedQueue<>();
    private final AtomicInteger waiting = new AtomicInteger();
    private final AtomicInteger waitingChars = new AtomicInteger();
    private final AtomicInteger redirects = new AtomicInteger();
    private final LongAdder dropped = new LongAdder();
    private volatile boolean on;
    private volatile boolean closed;
    private @Nullable Thread thread;
    private @Nullable Redirect lastRedirect;

    /** Opens a destination for {@link #redirect} or {@link #release}; null stands for no log. */
    static @Nullable OutputStream open(Config.AccessLog destination) throws ConfigException {
        try {
            return switch (destination) {
                case Config.AccessLog.None _ -> null;
                case Config.AccessLog.File file ->
                    isPipe(file.path())
                            ? new PipeOutput(file.path())
                            : new FileOutputStream(file.path().toFile(), true);
                case Config.AccessLog.Stdout _ ->
                    new FileOutputStream(FileDescriptor.out) {
                        @Override
                        public void close() {}
                    };
            };
        } catch (FileNotFoundException e) {
            throw new ConfigException("access-log: cannot write to " + e.getMessage());
        }
    }

    private static boolean isPipe(Path path) {
        return Files.exists(path) && !Files.isRegularFile(path) && !Files.isDirectory(path) && Files.isWritable(path);
    }

    static void release(@Nullable OutputStream destination) {
        try {
            if (destination != null) {
                destination.close();
            }
        } catch (IOException e) {
            LOG.log(WARNING, "access log: closing failed: " + e.getMessage());
        }
    }

    /** Calls that end from now on are written to {@code destination}, which this log will close. */
    synchronized void redirect(@Nullable OutputStream destination) {
        if (destination == null && !on) {
            return;
        }
        // A stuck writer takes no redirect, and each one that waits holds an open file.
        if (lastRedirect != null && redirects.get() >= MAX_REDIRECTS && items.remove(lastRedirect)) {
            redirects.decrementAndGet();
            release(lastRedirect.to());
        }
        lastRedirect = new Redirect(destination);
        redirects.incrementAndGet();
        items.add(lastRedirect);
        on = destination != null;
        if (thread == null) {
            thread = Thread.ofPlatform().name("headgate-access-log").daemon().start(new Writer());
        }
    }

    void add(String route, String pool, CallRecord call) {
        if (!on) {
            return;
        }
        if (waiting.incrementAndGet() > MAX_WAITING || waitingChars.get() > MAX_WAITING_CHARS) {
            waiting.decrementAndGet();
            dropped.increment();
        } else {
            AccessLine line = AccessLine.of(route, pool, call);
            waitingChars.addAndGet(clientChars(line));
            items.add(line);
        }
    }

    private static int clientChars(AccessLine line) {
        return line.method().length()
                + line.target().length()
                + String.valueOf(line.host()).length();
    }

    long dropped() {
        return dropped.sum();
    }

    /** Writes what is waiting, unless the destination is stuck. */
    @Override
    public synchronized void close() {
        redirect(null);
        closed = true;
        if (thread != null) {
            LockSupport.unpark(thread);
            try {
                thread.join(LAST_FLUSH);
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            }
        }
    }

    private final class Writer implements Runnable {
        private final ByteArrayOutputStream batch = new ByteArrayOutputStream();
        private int batchLines;
        private @Nullable OutputStream destination;
        private boolean failing;

        @Override
        public void run() {
            while (!closed || !items.isEmpty()) {
                switch (items.poll()) {
                    case AccessLine line -> append(line);
                    case Redirect redirect -> {
                        redirects.decrementAndGet();
                        flush();
                        release(destination);
                        destination = redirect.to();
                    }
                    case null -> {
                        flush();
                        LockSupport.parkNanos(POLL.toNanos());
                    }
                }
            }
        }

        private void append(AccessLine line) {
            waiting.decrementAndGet();
            waitingChars.addAndGet(-clientChars(line));
            line.writeTo(batch);
            batchLines++;
            if (batch.size() >= BATCH_BYTES) {
                flush();
            }
        }

        /** Each write holds whole lines, so gateways that append to one file do not split each other's. */
        private void flush() {
            try {
                if (destination != null && batchLines > 0) {
                    batch.writeTo(destination);
                    if (failing) {
                        LOG.log(INFO, "access log: writing again");
                    }
                    failing = false;
                }
            } catch (IOException e) {
                dropped.add(batchLines);
                if (!failing) {
                    LOG.log(WARNING, "access log: dropping lines until it can be written: " + e.getMessage());
                }
                failing = true;
            }
            batch.reset();
            batchLines = 0;
        }
    }
}
