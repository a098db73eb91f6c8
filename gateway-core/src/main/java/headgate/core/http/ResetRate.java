package headgate.core.http;

/** Counts the resets on one client's HTTP/2 connection. One thread uses it. */
public final class ResetRate {
    /** What to do with the connection. */
    public enum Verdict {
        KEEP,
        /** Take no new stream, and let the open ones finish. */
        GO_AWAY,
        CUT
    }

    /** A client that goes on resetting this many times as often as it may loses its open streams too. */
    private static final int FLOOD_FACTOR = 10;

    private long windowBegan;
    private int resets;

    public Verdict count(long now) {
        if (resets == 0 || now - windowBegan >= WireLimits.RESET_WINDOW.toNanos()) {
            windowBegan = now;
            resets = 0;
        }
        if (++resets > FLOOD_FACTOR * WireLimits.MAX_RESETS) {
            return Verdict.CUT;
        }
        return resets > WireLimits.MAX_RESETS ? Verdict.GO_AWAY : Verdict.KEEP;
    }
}
