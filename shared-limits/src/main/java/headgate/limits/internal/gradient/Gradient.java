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
    /** The target allows for a wait of this share of the time for which calls hold a permit beyond their latency. */
    private static final double SURPLUS_WAIT = 0.01;
    /** A call that was admitted among more than this multiple of the limit says nothing of the limit. */
    private static final double STALE = 2;

    private record Status(String phase, String reason, long baselineNanos, long latencyNanos)
            implements GradientStatus {}

    final Baseline baseline = new Baseline();
    final Knee knee = new Knee();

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

    /**
     * Starts at the first limit, if somebody knows one.
     *
     * @param shed counts the calls that were refused
     */
    Gradient(LimitSpec spec, OptionalInt first, LongSupplier clock, LongSupplier shed) {
        this(spec, first.orElse(INITIAL_LIMIT), first.isPresent(), clock, shed);
    }

    private Gradient(LimitSpec spec, int first, boolean limitWasGiven, LongSupplier clock, LongSupplier shed) {
        this.spec = spec;
        this.clock = clock;
        this.shed = shed;
        queue = new QueueOverload(clock, shed);
        phase = new Start(limitWasGiven);
        move(first, Reason.STARTED);
    }

    /** A gradient that has this one's limit, and knows nothing else. */
    Gradient afresh() {
        return new Gradient(spec, limit, spec.initialConcurrent().isPresent(), clock, shed);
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
            Probe.start(this, new Alarm(latest, 0));
        }
    }

    void onSample(Sample sample) {
        inFlight = sample.inFlight();
        if (pushback.add(sample.outcome() == Outcome.OVERLOADED, sample.level(), (int) wanted)) {
            move(wanted, pushback.cap() > limit ? Reason.PUSHBACK_EASED : Reason.PUSHED_BACK);
        }
        boolean timed = !sample.isError() || isSlowError(sample);
        if (timed) {
            measure(sample);
        }
        // Callers who give up soon after a long wait for a permit leave only quick errors, and the queue must act.
        if (!isObserving() && (timed || sample.queued() > 0)) {
            double nanos = timed || !baseline.isKnown()
                    ? (double) sample.nanos()
                    : baseline.latency().typical();
            double round = latest == null ? limit : latest.round(limit);
            queue.add(sample, nanos, limit, round, phase.isOverload() || isCapped());
        }
    }

    private void measure(Sample sample) {
        phase.onSample(this, sample);
        boolean admittedBeforeCut = phase.isOverload() && sample.level() > STALE * limit + 1;
        if (window.add(sample, admittedBeforeCut)) {
            onReading(window.read());
        }
    }

    private boolean isSlowError(Sample error) {
        return baseline.isKnown()
                && error.nanos() > SLOW_ERROR * baseline.latency().typical();
    }

    private void onReading(Reading reading) {
        latest = reading;
        if (reading.timedOut() && !isObserving()) {
            Probe.start(this, new Alarm(reading, 0));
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
        restartWindow(latest == null ? inFlight : (int) Math.round(latest.round(inFlight)));
    }

    /** As {@link #enter}, for a limit that changes nothing for the calls in flight, so that they count at once. */
    void steer(Phase next, double newLimit, Reason why) {
        phase = next;
        move(newLimit, why);
        nextWindow();
    }

    /** Cuts the limit of a service that seems full: straight to its target if the baseline can be trusted. */
    void raiseAlarm(Reading reading, boolean wasHealthy) {
        Alarm alarm = new Alarm(reading, wasHealthy ? limit : 0);
        if (baseline.isProven()) {
            Cruise.start(this, alarm);
        } else {
            Probe.start(this, alarm);
        }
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
        return target(wanted);
    }

    /** The latency to steer for, with so many calls in flight. */
    Latency target(double level) {
        Latency base = baseline.latency();
        // A baseline that is known only roughly may be too low, which would starve the service.
        double benefit = 2 * Math.max(0, base.error() - Baseline.PRECISION);
        return base.times(knee.margin(level) + benefit + SURPLUS_WAIT * window.surplusNanos() / base.typical());
    }

    /** Whether a latency is nearer to the baseline than to the target. */
    boolean isEasy(Latency seen) {
        return seen.typical() < Math.sqrt(baseline.latency().typical() * target().typical());
    }

    /** How much longer than its typical latency the mean call holds a permit. */
    double surplusNanos() {
        return window.surplusNanos();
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
