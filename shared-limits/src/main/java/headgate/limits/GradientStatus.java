package headgate.limits;

/** What a gradient knows at one moment. Later releases may add methods. */
public interface GradientStatus {
    /** What it is doing, as one lower-case word. */
    String phase();

    /** Why the limit last moved, for people to read. */
    String reason();

    /** The service's latency when it is not overloaded, or 0 until that is known. */
    long baselineNanos();

    /** The service's latency now, or 0 until that is known. */
    long latencyNanos();
}
