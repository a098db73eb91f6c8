package headgate.core.body;

import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;

/** The disk that all buffered bodies share: how much of it they hold, and the threads that wait for it. */
public final class SpillArea {
    private static final System.Logger LOG = System.getLogger(SpillArea.class.getName());
    private static final int THREADS = 4;
    private static final long BETWEEN_WARNINGS = TimeUnit.SECONDS.toNanos(10);

    /** Makes one body's file. */
    public interface Files {
        FileChannel open(Path folder) throws IOException;
    }

    final Executor threads;
    final Files files;
    private final AtomicLong held = new AtomicLong();
    private long warnedAt = System.nanoTime() - BETWEEN_WARNINGS;

    public SpillArea() {
        this(newThreads(), SpillArea::openUnnamed);
    }

    public SpillArea(Executor threads, Files files) {
        this.threads = threads;
        this.files = files;
    }

    /** No thread runs until a body spills. Each body has at most one task in the queue. */
    private static Executor newThreads() {
        var pool = new ThreadPoolExecutor(
                THREADS,
                THREADS,
                10,
                TimeUnit.SECONDS,
                new LinkedBlockingQueue<>(),
                Thread.ofPlatform().name("headgate-spill-", 1).daemon().factory());
        pool.allowCoreThreadTimeOut(true);
        return pool;
    }

    /** With DELETE_ON_CLOSE the JDK removes the name as soon as the file is open, so even a kill leaves nothing. */
    static FileChannel openUnnamed(Path folder) throws IOException {
        return FileChannel.open(
                folder.resolve("headgate-" + UUID.randomUUID() + ".body"),
                Set.of(CREATE_NEW, READ, WRITE, DELETE_ON_CLOSE),
                PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
    }

    public long held() {
        return held.get();
    }

    boolean tryTake(long bytes, long max) {
        if (held.addAndGet(bytes) <= max) {
            return true;
        }
        giveBack(bytes);
        return false;
    }

    /** A disk that fails does so for every body, so most of these are dropped. */
    synchronized void warn(String message) {
        long now = System.nanoTime();
        if (now - warnedAt >= BETWEEN_WARNINGS) {
            warnedAt = now;
            LOG.log(System.Logger.Level.WARNING, message);
        }
    }

    void giveBack(long bytes) {
        held.addAndGet(-bytes);
    }
}
