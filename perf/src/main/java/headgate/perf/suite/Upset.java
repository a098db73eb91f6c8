package headgate.perf.suite;

import headgate.perf.load.Capacity;
import java.time.Duration;
import java.util.List;

/** A change to a healthy service or to its load. Rates are requests a second. */
record Upset(String name, String description, double rateBefore, double rateAfter, Capacity after) {
    /** 200 requests a second. */
    static final Capacity HEALTHY = capacity(16, 80);

    /** What an operator would pick for {@link #HEALTHY}: its workers and a quarter more. */
    static final int FIXED_LIMIT = 20;

    static final List<Upset> ALL = List.of(
            new Upset("spike", "Load jumps to three times what the service can do.", 140, 600, HEALTHY),
            new Upset("capacity drop", "At 85% load, the service loses half its workers.", 170, 170, capacity(8, 80)),
            new Upset(
                    "latency shift",
                    "The service becomes three times slower, but has workers to spare.",
                    140,
                    140,
                    capacity(48, 240)));

    private static Capacity capacity(int workers, int workMillis) {
        return new Capacity(workers, Duration.ofMillis(workMillis), 0.25);
    }
}
