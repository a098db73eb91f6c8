package headgate.core.metrics;

/** Says in which seconds to sample. A sample costs time for each pool, so an idle gateway with many takes few. */
final class SamplePace {
    private static final int MANY_POOLS = 100;

    /** The dashboard judges by the last few samples, so those must show the quiet first. */
    private static final int SETTLING_SECONDS = 5;

    private static final int IDLE_EVERY_SECONDS = 15;

    private long startedBefore;
    private boolean mayRest;
    private long idleSeconds;

    /** Call it each second, with the number of calls that have ever started. */
    boolean isDue(long callsStarted) {
        idleSeconds = mayRest && callsStarted == startedBefore ? idleSeconds + 1 : 0;
        startedBefore = callsStarted;
        return idleSeconds <= SETTLING_SECONDS || idleSeconds % IDLE_EVERY_SECONDS == 0;
    }

    void sampled(int pools, long openCalls) {
        mayRest = pools > MANY_POOLS && openCalls == 0;
    }
}
