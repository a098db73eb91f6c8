package headgate.core.observe;

/** Hears of each call of one route as it ends, on the call's own thread. It must not block, or keep the record. */
public interface CallObserver {
    void ended(CallRecord call);

    /** A call's client has left. Once at most, from any thread, and before the end if the server works on. */
    default void abandoned() {}
}
