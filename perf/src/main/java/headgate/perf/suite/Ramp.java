package headgate.perf.suite;

import headgate.perf.load.Outcome;
import headgate.perf.results.Service;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.stream.Stream;

/** The search for where a service saturates: double the rate until it does, then halve the gap twice. */
final class Ramp {
    private static final int DOUBLINGS = 6;
    private static final int HALVINGS = 2;
    static final int MOST_STEPS = 1 + DOUBLINGS + HALVINGS;

    /** Below this, a rise in latency is more likely noise than a queue. */
    private static final double NOISE_MILLIS = 5;

    /** Room in a fixed limit for arrivals that bunch up. */
    private static final double HEADROOM = 1.25;

    private final double maxRate;
    private final double firstRate;
    private final List<SteadyLoad> steps = new ArrayList<>();
    private int halvings;

    /** No step runs below {@code leastRate}, unless {@code maxRate} is lower still. */
    Ramp(double leastRate, double maxRate) {
        this.maxRate = maxRate;
        this.firstRate = Math.min(maxRate, Math.max(leastRate, maxRate / (1 << DOUBLINGS)));
    }

    /** The rate to try next, or nothing once the search is over. */
    OptionalDouble next() {
        double kept = highestKept();
        OptionalDouble broken = lowestBroken();
        if (broken.isPresent()) {
            return halvings < HALVINGS ? OptionalDouble.of((kept + broken.getAsDouble()) / 2) : OptionalDouble.empty();
        }
        return kept < maxRate ? OptionalDouble.of(Math.clamp(kept * 2, firstRate, maxRate)) : OptionalDouble.empty();
    }

    void add(SteadyLoad step) {
        if (lowestBroken().isPresent()) {
            halvings++;
        }
        steps.add(step);
    }

    /** False where requests fail whatever the load. A step too light to hold a request says nothing. */
    boolean copedWithLightestStep() {
        return steps.stream()
                .filter(step -> step.tally().total() > 0)
                .min(Comparator.comparingDouble(SteadyLoad::rate))
                .filter(step -> !lostTooMany(step))
                .isPresent();
    }

    /** The mean latency of the step that suffered least. */
    double usualMillis() {
        return answered().mapToDouble(step -> step.tally().meanMillis()).min().orElse(0);
    }

    Optional<Service.Saturation> saturation() {
        if (lowestBroken().isEmpty()) {
            return Optional.empty();
        }
        double perSecond = steps.stream().mapToDouble(SteadyLoad::goodput).max().orElseThrow();
        int limit = (int) Math.ceil(perSecond * usualMillis() / 1000 * HEADROOM);
        return Optional.of(new Service.Saturation(perSecond, Math.max(1, limit)));
    }

    List<Service.Step> steps() {
        return steps.stream()
                .sorted(Comparator.comparingDouble(SteadyLoad::rate))
                .map(step -> new Service.Step(
                        step.rate(),
                        step.goodput(),
                        step.tally().millisAt(50),
                        step.tally().millisAt(99),
                        isSaturated(step)))
                .toList();
    }

    private double highestKept() {
        return steps.stream()
                .filter(step -> !isSaturated(step))
                .mapToDouble(SteadyLoad::rate)
                .max()
                .orElse(0);
    }

    private OptionalDouble lowestBroken() {
        return steps.stream()
                .filter(this::isSaturated)
                .mapToDouble(SteadyLoad::rate)
                .min();
    }

    /** Judged against the lighter steps only: a service that is slow until it warms up is not saturated. */
    private boolean isSaturated(SteadyLoad step) {
        double lighter = answered()
                .filter(other -> other.rate() <= step.rate())
                .mapToDouble(other -> other.tally().millisAt(50))
                .min()
                .orElse(0);
        return lostTooMany(step) || step.tally().millisAt(50) > 2 * lighter + NOISE_MILLIS;
    }

    private static boolean lostTooMany(SteadyLoad step) {
        return step.tally().count(Outcome.OK) < 0.9 * step.tally().total();
    }

    private Stream<SteadyLoad> answered() {
        return steps.stream().filter(step -> step.tally().count(Outcome.OK) > 0);
    }
}
