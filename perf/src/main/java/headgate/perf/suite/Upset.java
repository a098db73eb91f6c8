package headgate.perf.suite;

import headgate.perf.load.Capacity;
import java.time.Duration;
import java.util.List;

/** A change to a healthy service or to its load. Rates are requests a second. */
record Upset(String name, String description, double rateBefore, double rateAfter, Capacity after) {
    /** 100 requests a second: all lanes together must leave two cores time to spare. */
    static final Capacity HEALTHY = capacity(10, 100);

    /** What an operator would pick for {@link #HEALTHY}: its workers and a little more. */
    static final int FIXED_LIMIT = 12;

    static final List<Upset> ALL = List.of(
            new Upset("spike", "Load jumps to three times what the service can do.", 70, 300, HEALTHY),
            new Upset("capacity drop", "At 85% load, the service loses half its workers.", 85, 85, capacity(5, 100)),
            new Upset(
                    "latency shift",
                    "The service becomes three times slower, but has workers to spare.",
                    70,
                    70,
                    capacity(30, 300)));

    private static Capacity capacity(int workers, int workMillis) {
        return new Capacity(workers, Duration.ofMillis(workMillis), 0.25);
    }
}
