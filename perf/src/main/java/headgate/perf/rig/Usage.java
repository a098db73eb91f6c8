package headgate.perf.rig;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * What the operating system says that a process uses. The finer figures come from Linux's /proc.
 *
 * @param workers other processes whose CPU time counts as its own
 */
public record Usage(ProcessHandle process, List<ProcessHandle> workers) {
    /** USER_HZ, which Linux fixes at 100 for programs. */
    private static final long NANOS_PER_TICK = 10_000_000;

    public static Usage ofThisProcess() {
        return new Usage(ProcessHandle.current(), List.of());
    }

    /** User and system time, over all its threads and workers. */
    public long cpuNanos() {
        return processes()
                .mapToLong(one ->
                        one.info().totalCpuDuration().orElse(Duration.ZERO).toNanos())
                .sum();
    }

    Stream<ProcessHandle> processes() {
        return Stream.concat(Stream.of(process), workers.stream());
    }

    /** The part of {@link #cpuNanos} that a JVM's compilers took, or 0 where that is unknown. */
    public long compilerNanos() {
        try (Stream<Path> threads = Files.list(proc().resolve("task"))) {
            return threads.mapToLong(Usage::compilerTicks).sum() * NANOS_PER_TICK;
        } catch (IOException _) {
            return 0;
        }
    }

    public Optional<Double> residentMib() {
        return status("VmRSS")
                .map(kib -> kib.replace(" kB", ""))
                .or(() -> Programs.output("ps", "-o", "rss=", "-p", Long.toString(process.pid())))
                .map(kib -> Double.parseDouble(kib) / 1024);
    }

    public Optional<Integer> threads() {
        return status("Threads").map(Integer::valueOf);
    }

    Optional<String> status(String key) {
        return field(proc().resolve("status"), key);
    }

    /** The first value for a key in a /proc file of {@code key: value} lines. */
    public static Optional<String> field(Path file, String key) {
        try (Stream<String> lines = Files.lines(file)) {
            return lines.map(line -> line.split(":", 2))
                    .filter(pair -> pair.length == 2 && pair[0].strip().equals(key))
                    .map(pair -> pair[1].strip())
                    .findFirst();
        } catch (IOException _) {
            return Optional.empty();
        }
    }

    private static long compilerTicks(Path thread) {
        try {
            String stat = Files.readString(thread.resolve("stat"));
            if (!stat.contains(" CompilerThre")) {
                return 0;
            }
            // utime and stime are fields 14 and 15; the third follows the name (proc_pid_stat(5)).
            String[] fields = stat.substring(stat.lastIndexOf(')') + 2).split(" ", -1);
            return Long.parseLong(fields[14 - 3]) + Long.parseLong(fields[15 - 3]);
        } catch (IOException _) {
            return 0; // The thread has ended.
        }
    }

    private Path proc() {
        return Path.of("/proc", Long.toString(process.pid()));
    }
}
