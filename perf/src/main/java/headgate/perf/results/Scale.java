package headgate.perf.results;

import java.util.List;
import java.util.Optional;

/** Many requests in flight at once, each held by the service for {@code workMillis}. */
public record Scale(int workMillis, List<Engine> engines, List<String> flags) {
    /** One engine's steps, from the smallest. */
    public record Engine(String name, List<Step> steps) {}

    /** {@code inFlight} is what was aimed at, {@code reached} what the service saw. */
    public record Step(
            int inFlight,
            int reached,
            Optional<Double> memoryMib,
            Optional<Integer> threads,
            double addedP50Millis,
            double addedP99Millis,
            long failed) {}
}
