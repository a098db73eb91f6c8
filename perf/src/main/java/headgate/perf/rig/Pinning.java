package headgate.perf.rig;

import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Gives proxies some cores, and the generator and service the others, until closed. It needs Linux's taskset. */
public final class Pinning implements AutoCloseable {
    private static final long SELF = ProcessHandle.current().pid();

    private final List<Integer> cores = Usage.ofThisProcess()
            .status("Cpus_allowed_list")
            .map(Pinning::parse)
            .orElse(List.of());
    private final List<Long> pids;
    private final boolean inForce;

    /** The proxies share {@code count} cores. */
    public Pinning(List<Child> proxies, int count) {
        pids = proxies.stream()
                .flatMap(proxy -> proxy.usage().processes())
                .map(ProcessHandle::pid)
                .toList();
        int rest = cores.size() - count;
        inForce = rest > 0
                && pids.stream().allMatch(pid -> pin(pid, cores.subList(rest, cores.size())))
                && pin(SELF, cores.subList(0, rest));
    }

    public boolean isInForce() {
        return inForce;
    }

    @Override
    public void close() {
        if (inForce) {
            pin(SELF, cores);
            pids.forEach(pid -> pin(pid, cores));
        }
    }

    /** Reads a list such as {@code 0-2,5}. */
    static List<Integer> parse(String list) {
        return Arrays.stream(list.split(","))
                .map(range -> range.split("-"))
                .flatMapToInt(ends ->
                        IntStream.rangeClosed(Integer.parseInt(ends[0]), Integer.parseInt(ends[ends.length - 1])))
                .boxed()
                .toList();
    }

    private static boolean pin(long pid, List<Integer> cores) {
        String list = cores.stream().map(String::valueOf).collect(Collectors.joining(","));
        // taskset fails if a thread ends while it walks them, hence the further tries.
        return IntStream.range(0, 3)
                .anyMatch(_ -> Programs.output("taskset", "-apc", list, Long.toString(pid))
                        .isPresent());
    }
}
