package headgate.loom;

import headgate.core.call.ClientConnection;
import headgate.core.http.Fields;
import headgate.core.http.Framing;
import headgate.core.http.RequestHead;
import java.nio.ByteBuffer;

/** One request and its response, on the client's side. Only {@link #gone} may be used by more than one thread. */
interface Exchange extends RequestHead {
    ClientConnection connection();

    Loop loop();

    Inlet inlet();

    Outlet outlet();

    /** True once the client has closed its side, or reset its stream. */
    boolean gone();

    /** Unparks the thread when the client goes. */
    void wakeWhenGone(Thread thread);

    /** The request's body where it has no declared length. */
    Body unsizedBody(Incoming in);

    void sendContinue();

    /** Adds the response's head to the outlet. {@code framing} is what the server used. */
    void addHead(int status, String phrase, Fields fields, Framing framing, boolean closes);

    void addBody(ByteBuffer piece);

    /** Starts to send what was added. Returns true if it has all been written. */
    default boolean flush() {
        return outlet().flush();
    }

    /** Adds the response's end, and flushes. */
    void endResponse(Fields trailers);

    /** The response has been written. What is left of the request is not wanted. */
    void finish();

    /** Cuts the response off, so that it cannot be taken for whole. */
    void abort();
}
