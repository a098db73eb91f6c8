package headgate.limits.internal.gradient;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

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
    /** So many rounds of answers with no queue are a baseline that needs no probe. */
    private static final int CALM_ROUNDS = 3;
    /** The first baseline is taken from at most this many answers. */
    private static final int MOST_KEPT = 500;
    /** And from at least this many. */
    private static final int FEWEST_USED = 3;

    /** With calls slower than this, a probe would take many seconds. */
    private static final double SLOW_NANOS = 500_000_000;
    /** So many answers with no queue are then trusted without one. */
    private static final int FEWEST_TRUSTED = 12;

    private final Trend logLatency = new Trend();
    private final Surge surge;
    private boolean crowded;
    private boolean wasHealthy;
    private final List<Sample> first = new ArrayList<>();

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
        if (first.size() < MOST_KEPT) {
            first.add(sample);
        }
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
                wasHealthy = true;
                gradient.knee.addCalm(reading);
            }
            gradient.nextWindow();
        } else if (gradient.isObserving()) {
            gradient.enter(new Watch(reading), gradient.limit(), Reason.KEEPING_UP);
        } else if (full || crowded) {
            findBaseline(gradient, reading);
            Reading calm = reading.unqueued(gradient.baseline.latency());
            if (full || reading.peak() > calm.crowding(Open.INTOLERABLE) * calm.level()) {
                gradient.raiseAlarm(reading, wasHealthy);
            } else {
                gradient.steer(new Open(calm, true), reading.peak(), Reason.CROWDED);
            }
        } else if (reading.isPrecise()) {
            gradient.baseline.prove(reading.latency());
            gradient.enter(new Open(reading, true, surge), gradient.limit(), Reason.KEEPING_UP);
        }
    }

    /** The baseline is the latency of the calls admitted under the knee, and the knee follows from it. */
    private void findBaseline(Gradient gradient, Reading reading) {
        first.sort(Comparator.comparingInt(Sample::level));
        double noise = reading.latency().error() * Math.sqrt(reading.count());
        double sumOfLogs = first.stream()
                .mapToDouble(each -> Math.log((double) each.nanos()))
                .sum();
        for (int count = first.size(); ; count--) {
            Latency latency = new Latency(Math.exp(sumOfLogs / count), noise / Math.sqrt(count));
            Sample highest = first.get(count - 1);
            if (count <= FEWEST_USED || highest.level() <= reading.levelFor(latency.times(1 + latency.error()))) {
                if (wasHealthy
                        && (count >= CALM_ROUNDS * reading.round(highest.level())
                                || (count >= FEWEST_TRUSTED && reading.held() > SLOW_NANOS))) {
                    gradient.baseline.prove(latency);
                } else {
                    gradient.baseline.guess(latency);
                }
                return;
            }
            sumOfLogs -= Math.log((double) highest.nanos());
        }
    }
}
