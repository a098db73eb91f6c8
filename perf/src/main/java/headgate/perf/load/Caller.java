package headgate.perf.load;

import java.util.function.Consumer;

/** A client with one request at a time. Used only on its event loop. */
interface Caller {
    /** Sends the target's next request, connecting first if need be. {@code onEnd} is called exactly once. */
    void send(Consumer<Outcome> onEnd);

    boolean isReusable();

    /** Hangs up, ending the request in progress, if any, with {@code outcome}. */
    void close(Outcome outcome);
}
