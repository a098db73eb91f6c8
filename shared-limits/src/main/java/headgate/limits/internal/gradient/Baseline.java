package headgate.limits.internal.gradient;

/** The service's latency when nothing queues inside it. */
final class Baseline {
    /** The spread is a mean over about this many answers. */
    private static final int SPREAD_MEMORY = 1000;

    private Latency latency = Latency.UNKNOWN;
    private boolean proven;
    private double spread = Double.POSITIVE_INFINITY;
    private int spreadAnswers;

    Latency latency() {
        return latency;
    }

    boolean isKnown() {
        return latency.typical() > 0;
    }

    /** Whether it was measured at a level that was shown to have no queue. */
    boolean isProven() {
        return proven;
    }

    /** The {@link Reading#spread} of calls that meet no queue. Infinite until it is known. */
    double spread() {
        return spread;
    }

    void noteSpread(Reading calm) {
        boolean first = spreadAnswers == 0;
        spreadAnswers = Math.min(spreadAnswers, SPREAD_MEMORY) + calm.count();
        spread = first ? calm.spread() : spread + (calm.spread() - spread) * calm.count() / spreadAnswers;
    }

    void guess(Latency guessed) {
        latency = guessed;
        proven = false;
    }

    void prove(Latency measured) {
        latency = measured;
        proven = true;
    }

    void refine(Latency seen) {
        // A service that has become faster need not wait for the old readings to fade.
        latency = (latency.clearlyAbove(seen) ? new Latency(latency.typical(), seen.error()) : latency).blend(seen);
    }
}
