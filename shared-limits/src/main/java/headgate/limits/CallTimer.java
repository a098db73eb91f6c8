package headgate.limits;

/**
 * Follows one call whose answer may come late, in pieces, or only when something happens. {@link Permit#time} makes
 * it. Every method is safe from any thread.
 *
 * <pre>{@code
 * CallTimer timer = permit.time("POST /chat");
 * timer.sent();
 * for (String token : askModel()) {
 *     timer.received();
 * }
 * timer.finish(Outcome.SUCCESS);
 * }</pre>
 *
 * <p>The call's latency is its longest silence, compared with other calls of its kind. A stream reports that as soon as
 * it flows, and counts against the limit while it does. A call that stays silent while the service answers others is
 * parked: it stays open, and no longer counts.
 */
public interface CallTimer {
    /** A piece of the request went out, and more may follow. Until {@link #sent}, the call gives no latency. */
    void sending();

    /** The service has the whole request. The latency is measured from the latest such report. */
    void sent();

    /** A piece of the answer came, such as its head, a chunk or a message. */
    void received();

    /** Says whether the call is held up by something other than a silent service, such as a slow reader. */
    void pause(boolean paused);

    /** Keeps this call counted until its permit is closed, however idle it is. */
    void keepPermit();

    /** The answer has ended, or failed. Only the first report counts. The permit must still be closed. */
    void finish(Outcome outcome);

    /**
     * The longest silence before the answer flowed or ended; -1 until then, and for a call that was parked for long.
     */
    long latencyNanos();
}
