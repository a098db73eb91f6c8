package headgate.perf.suite;

import headgate.perf.load.Capacity;
import headgate.perf.load.Work;
import java.time.Duration;
import java.util.List;

/**
 * A change to a healthy service or to its load.
 *
 * @param deadline when a client gives up
 */
record Upset(String name, String description, Capacity before, Capacity after, Duration deadline, List<Flow> flows) {
    /** 100 requests a second: all lanes together must leave two cores time to spare. */
    static final Capacity HEALTHY = capacity(10, 100);

    static final Duration DEADLINE = Duration.ofSeconds(1);

    static final List<Upset> ALL = List.of(
            plain("spike", "Load jumps to three times what the service can do.", HEALTHY, 70, 300),
            plain("capacity drop", "At 85% load, the service loses half its workers.", capacity(5, 100), 85, 85),
            plain(
                    "latency shift",
                    "The service becomes three times slower, but has workers to spare.",
                    capacity(30, 300),
                    70,
                    70),
            new Upset(
                    "token stream",
                    "A language model with 20 slots sends each head at once, and ten tokens in a second once it has a"
                            + " slot. Load jumps to two and a half times what it can do. Here clients give up after"
                            + " 2 s, and the fixed limits are 24 and hold streams.",
                    capacity(20, 1000),
                    capacity(20, 1000),
                    Duration.ofSeconds(2),
                    List.of(new Flow(Work.TOKENS, 14, 50))),
            new Upset(
                    "changing mix",
                    "The rate stays, but calls of eight times the cost go from 5% of it to 40%, which is nearly twice"
                            + " what the service can do.",
                    capacity(10, 40),
                    capacity(10, 40),
                    DEADLINE,
                    List.of(new Flow(Work.SMALL, 114, 72), new Flow(Work.COSTLY, 6, 48))),
            new Upset(
                    "gRPC spike",
                    "Unary gRPC calls jump to three times what the service can do. It works on for calls that are"
                            + " cancelled.",
                    HEALTHY,
                    HEALTHY,
                    DEADLINE,
                    List.of(new Flow(Work.GRPC, 70, 300))));

    /** Requests of one kind, so many a second. */
    record Flow(Work work, double rateBefore, double rateAfter) {}

    /** What an operator would pick for a service: its workers and a little more. */
    static int fixedLimit(Capacity service) {
        return service.workers() * 6 / 5;
    }

    /** Limits around the workers that the service has after the change, which only hindsight knows. */
    List<Integer> limitsInHindsight() {
        return List.of(after.workers(), Math.ceilDiv(after.workers() * 4, 3), after.workers() * 2);
    }

    boolean streams() {
        return flows.stream().anyMatch(flow -> flow.work() == Work.TOKENS);
    }

    boolean isGrpc() {
        return flows.stream().anyMatch(flow -> flow.work() == Work.GRPC);
    }

    /** The mean time of a request alone, after the change. */
    double workMillis() {
        double cost = flows.stream()
                .mapToDouble(flow -> flow.rateAfter() * flow.work().cost())
                .sum();
        return after.work().toMillis()
                * cost
                / flows.stream().mapToDouble(Flow::rateAfter).sum();
    }

    /** The most requests that the service can finish in a second, in the mix after the change. */
    double mostPerSecond() {
        return after.workers() * 1000.0 / workMillis();
    }

    private static Upset plain(String name, String description, Capacity after, double rateBefore, double rateAfter) {
        return new Upset(
                name, description, HEALTHY, after, DEADLINE, List.of(new Flow(Work.SMALL, rateBefore, rateAfter)));
    }

    private static Capacity capacity(int workers, int workMillis) {
        return new Capacity(workers, Duration.ofMillis(workMillis), 0.25);
    }
}
