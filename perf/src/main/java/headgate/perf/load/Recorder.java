package headgate.perf.load;

/** Hears how each request ended. Called on the generator's thread, so it must not block. */
@FunctionalInterface
public interface Recorder {
    /**
     * Notes one request.
     *
     * @param dueNanos when it was meant to be sent, counted from the start of the load
     * @param latencyNanos from then to its end, so a generator that falls behind hides no delay
     */
    void record(long dueNanos, long latencyNanos, Outcome outcome);
}
