package headgate.limits.internal.gradient;

/** What the gradient is doing. A phase acts through {@link Gradient#enter}, or waits for more answers. */
sealed interface Phase permits Start, Open, Cruise, Probe, Watch {
    /** One lower-case word. */
    String name();

    /** Whether the limit is holding calls back on purpose. */
    default boolean isOverload() {
        return false;
    }

    /** Whether {@link #onFull} has anything to do. */
    default boolean makesRoom() {
        return false;
    }

    /** A call has found the limit reached. */
    default void onFull(Gradient gradient) {}

    /** Sees every answer whose latency counts. */
    default void onSample(Gradient gradient, Sample sample) {}

    /** Sees the window as it grows. */
    void onReading(Gradient gradient, Reading reading);
}
