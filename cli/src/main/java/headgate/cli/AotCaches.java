package headgate.cli;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import com.sun.management.OperatingSystemMXBean;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;

/**
 * Makes each engine's AOT cache for the launcher, by running {@link TrainingRun} in a JVM that records. A cache appears
 * whole or not at all, and an empty one tells the launcher not to try again.
 */
final class AotCaches {
    private static final Duration LONGEST = Duration.ofMinutes(3);
    private static final long POLL_MILLIS = 100;
    /** A gateway gets the machine to itself while it starts, and one that only runs for a moment needs no cache. */
    private static final Duration HEAD_START = Duration.ofSeconds(15);
    /** With less, training beside a gateway could have it killed for lack of memory. */
    private static final long LEAST_MEMORY = 2L << 30;

    private final Path stem;
    private final List<String> flags;
    private final BooleanSupplier wanted;

    private AotCaches(Path stem, List<String> flags, BooleanSupplier wanted) {
        this.stem = stem;
        this.flags = flags;
        this.wanted = wanted;
    }

    /**
     * Takes the start of the caches' names, the JVM's flags, the pid of a gateway to end with or 0, and the engines.
     */
    public static void main(String[] args) throws InterruptedException {
        long pid = Long.parseLong(args[2]);
        ProcessHandle gateway = pid == 0 ? null : ProcessHandle.of(pid).orElse(null);
        BooleanSupplier wanted = () -> pid == 0 || (gateway != null && gateway.isAlive());
        AotCaches caches = new AotCaches(Path.of(args[0]), List.of(args[1].split("\\s+")), wanted);
        if (pid != 0 && !caches.mayTrainBesideGateway()) {
            return;
        }
        Runtime.getRuntime()
                .addShutdownHook(new Thread(
                        () -> ProcessHandle.current().descendants().forEach(ProcessHandle::destroyForcibly)));
        boolean made = List.of(args).subList(3, args.length).parallelStream()
                .map(caches::make)
                .reduce(true, Boolean::logicalAnd);
        System.exit(made ? 0 : 1);
    }

    private boolean mayTrainBesideGateway() throws InterruptedException {
        for (long waited = 0; waited < HEAD_START.toMillis() && wanted.getAsBoolean(); waited += POLL_MILLIS) {
            Thread.sleep(POLL_MILLIS);
        }
        return wanted.getAsBoolean()
                && ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class)
                                .getTotalMemorySize()
                        >= LEAST_MEMORY;
    }

    private boolean make(String engine) {
        String installation = stem.getFileName().toString().replaceFirst("-.*", "");
        Path work = stem.resolveSibling(installation + "-" + engine);
        try {
            Files.createDirectories(work);
            try (FileChannel channel = FileChannel.open(work.resolve("lock"), CREATE, WRITE);
                    FileLock lock = channel.tryLock()) {
                if (lock == null) {
                    return true; // Another process is making it.
                }
                delete(stem.resolveSibling(""), installation + "-*-" + engine + ".aot");
                return train(engine, work);
            }
        } catch (IOException | InterruptedException e) {
            System.err.println("headgate: no AOT cache for " + engine + ", so it starts more slowly: " + e);
            return false;
        }
    }

    private boolean train(String engine, Path work) throws IOException, InterruptedException {
        Path draft = work.resolve("draft.aot");
        Path log = work.resolve("training.log");
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(flags);
        command.addAll(List.of("-XX:+UseSerialGC", "-Xmx512m", "-XX:AOTCacheOutput=" + draft));
        command.addAll(List.of("-cp", System.getProperty("java.class.path"), TrainingRun.class.getName()));
        command.addAll(List.of(engine, work.toString()));
        Process training = new ProcessBuilder(command)
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
        try {
            if (!awaitEnd(training)) {
                return false;
            }
            Path cache = Path.of(stem + "-" + engine + ".aot");
            if (training.exitValue() == 0 && Files.exists(draft)) {
                Files.move(draft, cache, ATOMIC_MOVE);
                return true;
            }
            Files.createFile(cache);
            throw new IOException("the training run failed; see " + log);
        } finally {
            training.descendants().forEach(ProcessHandle::destroyForcibly);
            training.destroyForcibly();
            delete(work, "draft.*");
        }
    }

    private boolean awaitEnd(Process training) throws IOException, InterruptedException {
        long deadline = System.nanoTime() + LONGEST.toNanos();
        while (!training.waitFor(POLL_MILLIS, TimeUnit.MILLISECONDS)) {
            if (!wanted.getAsBoolean()) {
                return false;
            }
            if (System.nanoTime() - deadline > 0) {
                throw new IOException("the training run took over " + LONGEST.toMinutes() + " minutes");
            }
        }
        return true;
    }

    private static void delete(Path folder, String glob) throws IOException {
        try (DirectoryStream<Path> files = Files.newDirectoryStream(folder, glob)) {
            for (Path file : files) {
                Files.deleteIfExists(file);
            }
        }
    }
}
