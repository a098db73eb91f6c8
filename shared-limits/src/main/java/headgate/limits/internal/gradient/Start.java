package headgate.limits.internal.gradient;

import org.jspecify.annotations.Nullable;

/**
 * Nothing is known yet. The limit grows to whatever is asked for, until calls admitted among many prove slower than
 * calls admitted among few.
 *
 * <p>Latency alone would mislead here: the first answers come from the quickest calls, so even a healthy service seems
 * to slow down. But that favours the calls admitted last, so it never makes latency rise with the level.
 */
final class Start implements Phase {
    /** An answer that took more than this multiple of those before it is no reason to grow. */
    private static final double LATE = 2;
    /** So many answers with room to spare make a better baseline than a search among other gateways' calls. */
    private static final int CALM_ANSWERS = 100;

    private final Trend logLatency = new Trend();
    private final Surge surge;
    private boolean crowded;
    private boolean wasHealthy;
    private @Nullable Latency calm;

    /** A limit that somebody chose grows only on the evidence of answers. */
    Start(boolean limitWasGiven) {
        surge = new Surge(!limitWasGiven);
    }

    @Override
    public String name() {
        return "start";
    }

    @Override
    public boolean makesRoom() {
        return !crowded && surge.mayGrow();
    }

    @Override
    public void onFull(Gradient gradient) {
        if (gradient.isObserving()) {
            // The call would have waited for the next doubling, not been refused.
            gradient.raise(Open.GROWTH, Reason.AWAITING_ANSWERS);
        } else {
            surge.onFull(gradient);
        }
    }

    @Override
    public void onSample(Gradient gradient, Sample sample) {
        double log = Math.log((double) sample.nanos());
        logLatency.add(sample.level(), log);
        surge.onSample(sample, gradient.limit());
        crowded = logLatency.isRising();
        boolean wanted = sample.inFlight() >= gradient.limit() || gradient.limit() < Open.SLACK * sample.level();
        if (wanted && !crowded && log <= logLatency.meanFigure() + Math.log(LATE)) {
            gradient.raise(Open.GROWTH, Reason.KEEPING_UP);
        }
    }

    @Override
    public void onReading(Gradient gradient, Reading reading) {
        if (!crowded && !reading.isWhole()) {
            return;
        }
        gradient.baseline.guess(
                new Latency(Math.exp(logLatency.meanFigure()), reading.latency().error()));
        boolean full = reading.peak() >= gradient.limit();
        if (!crowded && (gradient.isWarmingUp() || (full && !gradient.isHeldDown()))) {
            if (!full) {
                noteCalm(reading);
            }
            gradient.nextWindow();
        } else if (gradient.isObserving()) {
            gradient.enter(new Watch(reading), gradient.limit(), Reason.KEEPING_UP);
        } else if (full) {
            gradient.setHealthyLimit(wasHealthy ? gradient.limit() : 0);
            if (calm == null) {
                Probe.start(gradient, reading);
            } else {
                gradient.baseline.prove(calm);
                gradient.cruise(reading.levelFor(gradient.target()), true, Reason.ABOVE_TARGET);
            }
        } else if (crowded) {
            if (calm != null) {
                gradient.baseline.prove(calm);
            }
            gradient.steer(new Open(reading, true), reading.peak(), Reason.CROWDED);
        } else if (reading.isPrecise()) {
            gradient.baseline.prove(reading.latency());
            gradient.enter(new Open(reading, true, surge), gradient.limit(), Reason.KEEPING_UP);
        }
    }

    /** Remembers the latency so far, which the first answers of an overload would spoil. */
    private void noteCalm(Reading reading) {
        wasHealthy = true;
        double answers = logLatency.count();
        double error = reading.latency().error() * Math.sqrt(reading.count() / answers);
        if (answers >= CALM_ANSWERS && error <= Reading.PRECISION) {
            calm = new Latency(Math.exp(logLatency.meanFigure()), error);
        }
    }
}
