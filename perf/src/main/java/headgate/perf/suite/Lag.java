package headgate.perf.suite;

import java.util.Optional;

/** The warning for an open-loop run whose generator could not keep its schedule. */
final class Lag {
    private Lag() {}

    static Optional<String> flag(double lagMillis, double tolerableMillis) {
        return lagMillis > tolerableMillis
                ? Optional.of("the generator fell %.0f ms behind its schedule (p99), and latency includes that"
                        .formatted(lagMillis))
                : Optional.empty();
    }
}
