package headgate.perf.results;

import java.util.List;

/** Requests a second at full load, as a proxy gets more cores. */
public record Cores(List<Step> steps, List<String> flags) {
    /** Each proxy, sized for so many cores. */
    public record Step(int cores, List<Throughput> proxies) {}

    /** One proxy in one step. */
    public record Throughput(String name, Rounds perSecond) {}
}
