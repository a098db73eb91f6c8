package headgate.limits.internal.gradient;

import headgate.limits.GradientStatus;
import headgate.limits.LimitSpec;
import headgate.limits.Mode;
import headgate.limits.Outcome;
import headgate.limits.internal.policy.LimitPolicy;
import java.util.OptionalInt;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** The limit and what its phases share. It measures; the current {@link Phase} decides. Not thread-safe. */
final class Gradient {
    /** Four shed healthy starts, and ten swamp a service with one worker. */
    private static final int INITIAL_LIMIT = 8;
    /** An error that took this many baselines has waited in a queue. A quicker one says nothing about latency. */
    private static final double SLOW_ERROR = 3;

    private record Status(String phase, String reason, long baselineNanos, long latencyNanos)
            implements GradientStatus {}

    final Baseline baseline = new Baseline();
    private final Window window = new Window();
    private final Pushback pushback = new Pushback();
    private final QueueOverload queue;
    private final LongSupplier clock;
    private final LongSupplier shed;

    private LimitSpec spec;
    private Phase phase;
    /** Not rounded, so that small steps add up. */
    private double wanted;

    private int limit;
    private Reason reason = Reason.STARTED;
    private @Nullable Reading latest;
    private int inFlight;
    private long shedBeforeWindow;
    private int healthyLimit;
    private double settledLimit;

    /**
     * Starts at the first limit, if somebody knows one.
     *
     * @param shed counts the calls that were refused
     */
    Gradient(LimitSpec spec, OptionalInt first, LongSupplier clock, LongSupplier shed) {
        this.spec = spec;
        this.clock = clock;
        this.shed = shed;
        queue = new QueueOverload(clock, shed);
        phase = new Start(first.isPresent());
        move(first.orElse(INITIAL_LIMIT), Reason.STARTED);
    }

    void reconfigure(LimitSpec next) {
        boolean floorGaveWay = next.minConcurrent() < spec.minConcurrent();
        spec = next;
        move(wanted, Reason.BOUNDS);
        if (latest == null || phase instanceof Start) {
            return;
        }
        if (isObserving() != phase instanceof Watch) {
            baseline.guess(baseline.latency());
            enter(isObserving() ? new Watch(latest) : new Open(latest, true), wanted, reason);
        } else if (floorGaveWay && phase instanceof Cruise) {
            // The old floor may have kept a queue in the baseline.
            baseline.guess(baseline.latency());
            Probe.start(this, latest);
        }
    }

    void onSample(Sample sample) {
        inFlight = sample.inFlight();
        if (pushback.add(sample.outcome() == Outcome.OVERLOADED, sample.level(), (int) wanted)) {
            move(wanted, pushback.cap() > limit ? Reason.PUSHBACK_EASED : Reason.PUSHED_BACK);
        }
        if (sample.isError() && !isSlowError(sample)) {
            return;
        }
        phase.onSample(this, sample);
        if (window.add(sample)) {
            onReading(window.read());
        }
        if (!isObserving()) {
            queue.add(sample, limit, phase.isOverload() || isCapped());
        }
    }

    private boolean isSlowError(Sample error) {
        return baseline.isKnown()
                && error.nanos() > SLOW_ERROR * baseline.latency().typical();
    }

    private void onReading(Reading reading) {
        latest = reading;
        if (reading.timedOut() && !isObserving()) {
            Search.start(this, reading, reading);
        } else {
            phase.onReading(this, reading);
        }
    }

    /** A call has found the limit reached. */
    void onFull() {
        phase.onFull(this);
    }

    /** Whether {@link #onFull} might raise the limit. */
    boolean makesRoom() {
        return phase.makesRoom() && !isHeldDown();
    }

    /** Sets the phase and the limit, and measures afresh once the calls now in flight are out of the way. */
    void enter(Phase next, double newLimit, Reason why) {
        phase = next;
        move(newLimit, why);
        restartWindow(inFlight);
    }

    /** As {@link #enter}, for a limit that changes nothing for the calls in flight, so that they count at once. */
    void steer(Phase next, double newLimit, Reason why) {
        phase = next;
        move(newLimit, why);
        nextWindow();
    }

    /** Starts to follow the gradient, from a limit that was worked out from the baseline. */
    void cruise(double settled, boolean wasSlow, Reason why) {
        settledLimit = settled;
        enter(new Cruise(wasSlow), settled, why);
    }

    /** Goes back to the healthy limit, after an alarm that was no overload. */
    void reopen(Reading usual, boolean healthy, Reason why) {
        enter(new Open(usual, healthy), healthyLimit, why);
        healthyLimit = 0;
    }

    /** Raises the limit without disturbing the measurement. */
    void raise(double by, Reason why) {
        if (!isHeldDown()) {
            move(wanted + by, why);
        }
    }

    void nextWindow() {
        restartWindow(0);
    }

    private void restartWindow(int answersToSkip) {
        shedBeforeWindow = shed.getAsLong();
        window.restart(answersToSkip);
    }

    private void move(double to, Reason why) {
        int before = limit;
        wanted = Math.max(spec.minConcurrent(), Math.min(to, spec.maxConcurrent()));
        limit = (int) Math.max(spec.minConcurrent(), Math.min(Math.round(wanted), pushback.cap()));
        if (limit != before) {
            reason = why;
        }
    }

    int limit() {
        return limit;
    }

    double exactLimit() {
        return wanted;
    }

    Latency target() {
        return baseline.target(wanted);
    }

    /** Where the latest cruise began, or 0. */
    double settledLimit() {
        return settledLimit;
    }

    /** The limit of a healthy service that has only just turned slow, or 0 once it is known to be overloaded. */
    int healthyLimit() {
        return healthyLimit;
    }

    void setHealthyLimit(int healthy) {
        healthyLimit = healthy;
    }

    /** Whether any call was refused during this window. */
    boolean hasShed() {
        return shed.getAsLong() > shedBeforeWindow;
    }

    long overloadWaitNanos() {
        return isObserving() ? LimitPolicy.NOT_OVERLOADED : queue.waitNanos();
    }

    boolean isQueueOverloaded() {
        return queue.isShedding();
    }

    boolean isWarmingUp() {
        return window.isWarmingUp();
    }

    boolean isAtFloor() {
        return limit <= spec.minConcurrent();
    }

    /** Whether the ceiling or the service's refusals keep the limit from rising. */
    boolean isHeldDown() {
        return limit >= spec.maxConcurrent() || limit < Math.round(wanted);
    }

    private boolean isCapped() {
        return pushback.cap() != Pushback.NO_CAP;
    }

    boolean isObserving() {
        return spec.mode() == Mode.OBSERVE;
    }

    long now() {
        return clock.getAsLong();
    }

    GradientStatus status() {
        long latency = latest == null ? 0 : Math.round(latest.latency().typical());
        return new Status(
                phase.name(), reason.text, Math.round(baseline.latency().typical()), latency);
    }
}
