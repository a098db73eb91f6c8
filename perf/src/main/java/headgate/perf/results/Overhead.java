package headgate.perf.results;

import java.util.List;
import java.util.Optional;

/**
 * What a proxy costs in front of a service that answers at once.
 *
 * @param pinned whether each proxy had one core to itself
 * @param latencyRate the requests a second at which latency was measured
 * @param notRun each absent contender, with the reason
 * @param workloads other work than plain responses
 */
public record Overhead(
        boolean pinned,
        int latencyRate,
        Direct direct,
        List<Proxy> proxies,
        List<String> notRun,
        Optional<List<Workload>> workloads) {
    /** The name of the baseline that the reactive engine is built on. */
    public static final String STOCK_SPRING = "spring-cloud-gateway";

    public static final String NGINX = "nginx";

    /** A flag, as stored files have it too. */
    public static final String STILL_WARMING_UP = "still warming up when its time ran out, so it would do better later";

    public Optional<Proxy> proxy(String name) {
        return proxies.stream().filter(proxy -> proxy.name().equals(name)).findFirst();
    }

    /** The generator against the service, with nothing between. */
    public record Direct(Rounds smallPerSecond, Rounds largePerSecond, List<Percentile> latency) {}

    /**
     * One contender.
     *
     * @param engine whether it is one of Headgate's engines, and not a baseline
     * @param added latency less the direct one
     * @param flags reasons to distrust these figures
     */
    public record Proxy(
            String name,
            String version,
            boolean engine,
            Rounds startMillis,
            Rounds memoryMib,
            Cost small,
            Cost large,
            List<Percentile> added,
            List<String> flags) {}

    /** One kind of work at full load. The engines are measured against the entrant named {@code peer}. */
    public record Workload(String name, String description, String peer, List<Entrant> entrants) {}

    /** One proxy in a workload. */
    public record Entrant(String name, boolean engine, Rounds perSecond, Rounds cpuMicros, List<String> flags) {}

    /** At full load. Only a JVM reports allocation. */
    public record Cost(Rounds perSecond, Rounds cpuMicros, Optional<Long> allocatedBytes) {}

    /** One percentile of latency, over all rounds' requests together and round by round. */
    public record Percentile(double percentile, double millis, Rounds rounds) {}
}
