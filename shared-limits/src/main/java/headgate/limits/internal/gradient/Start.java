package headgate.limits.internal.gradient;

/**
 * Nothing is known yet. The limit grows to whatever is asked for, until calls admitted among many prove slower than
 * calls admitted among few.
 *
 * <p>Latency alone would mislead here: the first answers come from the quickest calls, so even a healthy service seems
 * to slow down. But that favours the calls admitted last, so it never makes latency rise with the level.
 */
final class Start implements Phase {
    /** Doubling this often covers thousands of calls within the default queue timeout. */
    static final long DOUBLING_NANOS = 50_000_000;
    /** Once the answers number this share of the limit, they can set the pace of growth. */
    private static final double ENOUGH_ANSWERS = 0.25;
    /** An answer that took more than this multiple of those before it is no reason to grow. */
    private static final double LATE = 2;

    private final Trend logLatency = new Trend();
    private boolean waiting;
    private long waitingSince;
    private boolean paced;
    private boolean crowded;

    /** A limit that somebody chose grows only on the evidence of answers. */
    Start(boolean limitWasGiven) {
        paced = limitWasGiven;
    }

    @Override
    public String name() {
        return "start";
    }

    @Override
    public boolean makesRoom() {
        return !paced;
    }

    /** A slow service has answered nothing by the time its first callers would be shed, so time sets the pace. */
    @Override
    public void onFull(Gradient gradient) {
        long now = gradient.now();
        if (!waiting) {
            waiting = true;
            waitingSince = now;
        }
        if (gradient.isObserving() || now - waitingSince >= DOUBLING_NANOS) {
            waitingSince += DOUBLING_NANOS;
            gradient.raise(gradient.limit(), Reason.AWAITING_ANSWERS);
        }
    }

    @Override
    public void onAnswer(Gradient gradient, Answer answer) {
        double log = Math.log((double) answer.nanos());
        logLatency.add(answer.level(), log);
        paced |= logLatency.count() >= ENOUGH_ANSWERS * gradient.limit();
        crowded = logLatency.isRising();
        boolean wanted = answer.inFlight() >= gradient.limit() || gradient.limit() < Open.SLACK * answer.level();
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
            gradient.nextWindow();
        } else if (gradient.isObserving()) {
            gradient.enter(new Watch(reading), gradient.limit(), Reason.KEEPING_UP);
        } else if (full) {
            Probe.start(gradient, reading);
        } else if (crowded) {
            gradient.enter(new Open(reading, true), reading.peak(), Reason.CROWDED);
        } else if (reading.isPrecise()) {
            gradient.baseline.prove(reading.latency());
            gradient.enter(new Open(reading, true), gradient.limit(), Reason.KEEPING_UP);
        }
    }
}
