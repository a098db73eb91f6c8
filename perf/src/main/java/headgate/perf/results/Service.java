package headgate.perf.results;

import java.util.List;
import java.util.Optional;

/**
 * A user's own service: loaded directly until it saturates, then through each engine and policy.
 *
 * @param origin its scheme, host and port; the path and query may hold secrets, so they are not kept
 * @param saturation absent where the service kept up with {@code maxRate}
 */
public record Service(
        String origin,
        double maxRate,
        List<Step> ramp,
        Optional<Saturation> saturation,
        double trialRate,
        List<Trial> trials,
        List<String> flags) {
    /** One steady rate, sent directly. */
    public record Step(double rate, double goodput, double p50Millis, double p99Millis, boolean saturated) {}

    /** The most that it answered in a second, and the fixed limit that follows by Little's law. */
    public record Saturation(double perSecond, int maxConcurrent) {}

    /** One engine and policy at the trial rate. */
    public record Trial(String engine, String policy, Rounds goodput, Rounds p50Millis, Rounds p99Millis) {}
}
