package headgate.core.call;

/**
 * Holds one direction of a client's body to {@code stall-timeout} and {@code min-rate}: within each stall-timeout
 * that is spent waiting on the client, it must move its quota. Time spent waiting on the server does not count. One
 * thread uses it at a time.
 */
public final class Pace {
    private final long windowNanos;
    private final long quota;
    private long waitedNanos;
    private long moved;

    public Pace(long windowNanos, long bytesPerSecond) {
        this.windowNanos = windowNanos;
        this.quota = Math.max(1, (long) (bytesPerSecond * (windowNanos / 1e9)));
    }

    /** How long the next wait on the client may last. Zero or less means {@link Failure#CLIENT_TIMEOUT}. */
    public long patienceNanos() {
        return windowNanos - waitedNanos;
    }

    public void waited(long nanos) {
        waitedNanos += nanos;
    }

    public void moved(long bytes) {
        moved += bytes;
        if (moved >= quota) {
            moved = 0;
            waitedNanos = 0;
        }
    }
}
