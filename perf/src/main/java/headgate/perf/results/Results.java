package headgate.perf.results;

import java.util.Optional;

/**
 * One run of the perf suite. A suite that was not run is absent.
 *
 * @param format rises only when a release that knows an earlier format would misread the file
 */
public record Results(
        int format,
        String takenAt,
        boolean quick,
        Machine machine,
        Optional<Overhead> overhead,
        Optional<Overload> overload,
        Optional<Scale> scale,
        Optional<Cores> cores,
        Optional<Threads> threads,
        Optional<Service> service,
        Optional<Simulation> simulation) {
    public static final int FORMAT = 1;

    /** Where it ran. */
    public record Machine(String os, String processor, int cores, long memoryMib, String jvm) {}
}
