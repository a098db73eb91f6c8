package headgate.perf.report;

import headgate.perf.results.Overhead;
import headgate.perf.results.Overload;
import headgate.perf.results.Results;
import headgate.perf.results.Rounds;
import headgate.perf.results.Service;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/** Results with the figures that a test chooses. */
final class MadeUp {
    private MadeUp() {}

    static Rounds rounds(double... values) {
        return new Rounds(Arrays.stream(values).boxed().toList());
    }

    static Overhead.Proxy proxy(String name, Rounds smallCpu, Rounds largeCpu) {
        Rounds steady = rounds(100, 100, 100);
        return new Overhead.Proxy(
                name,
                "",
                !name.equals("nginx"),
                steady,
                steady,
                new Overhead.Cost(steady, smallCpu, Optional.empty()),
                new Overhead.Cost(steady, largeCpu, Optional.empty()),
                List.of(),
                List.of());
    }

    static Results overhead(Overhead.Proxy... proxies) {
        return overhead(Optional.empty(), proxies);
    }

    static Results overhead(Optional<List<Overhead.Workload>> workloads, Overhead.Proxy... proxies) {
        Overhead.Direct direct = new Overhead.Direct(rounds(), rounds(), List.of());
        Overhead overhead = new Overhead(true, 1000, direct, List.of(proxies), List.of(), workloads);
        return results(Optional.of(overhead), Optional.empty(), Optional.empty());
    }

    static Overload.Run run(String engine, String policy, Rounds goodput) {
        Rounds latency = Rounds.of(goodput.values(), _ -> 100);
        return new Overload.Run(engine, policy, goodput, latency, latency, latency, List.of());
    }

    static Overload.Scenario scenario(String name, Overload.Run... runs) {
        return new Overload.Scenario(name, "", 100, List.of(runs), Optional.empty());
    }

    static Results overload(List<String> flags, Overload.Scenario... scenarios) {
        Overload overload = new Overload(1000, 12, 4, List.of(scenarios), flags, Optional.empty());
        return results(Optional.empty(), Optional.of(overload), Optional.empty());
    }

    static Service.Trial trial(String engine, String policy, Rounds goodput, double p50Millis) {
        Rounds latency = Rounds.of(goodput.values(), _ -> p50Millis);
        return new Service.Trial(engine, policy, goodput, latency, latency);
    }

    /** A service that saturates at 80 requests a second. */
    static Results service(Service.Trial... trials) {
        Service service = new Service(
                "http://127.0.0.1:9000",
                1000,
                List.of(new Service.Step(100, 80, 300, 500, true)),
                Optional.of(new Service.Saturation(80, 6)),
                160,
                List.of(trials),
                List.of());
        return results(Optional.empty(), Optional.empty(), Optional.of(service));
    }

    private static Results results(
            Optional<Overhead> overhead, Optional<Overload> overload, Optional<Service> service) {
        return new Results(
                Results.FORMAT,
                "",
                false,
                new Results.Machine("", "", 2, 1024, ""),
                overhead,
                overload,
                Optional.empty(),
                Optional.empty(),
                Optional.empty(),
                service,
                Optional.empty());
    }
}
