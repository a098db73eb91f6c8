package headgate.loom;

import headgate.core.call.Failure;
import headgate.core.call.Pace;
import headgate.core.call.ProxyCall;
import headgate.core.call.Step;
import headgate.core.http.Framing;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** A request's body, read at the pace that the client is held to. It outlasts an attempt. */
final class RequestBody {
    private final ProxyCall call;
    private final Exchange client;
    private final Incoming in;

    private byte @Nullable [] held;
    private @Nullable Body stream;
    private Incoming.Patience beforeWaiting = () -> {};
    private long unreported;
    private boolean invited;

    RequestBody(ProxyCall call, Exchange client) {
        this.call = call;
        this.client = client;
        this.in = new Incoming(client.inlet(), this::awaitClient, Failure.CLIENT_GONE);
    }

    /** Reads it all into memory. */
    void hold(int length) throws Cut {
        byte[] bytes = new byte[length];
        int filled = 0;
        while (filled < length) {
            int count = in.read(bytes, filled, length - filled, Incoming.UNUSED);
            filled += count;
            unreported += count;
        }
        in.release();
        held = bytes;
    }

    /** A new view of what {@link #hold} read, or null if the body is to be streamed. */
    @Nullable
    ByteBuffer held() {
        return held == null ? null : ByteBuffer.wrap(held);
    }

    /** Sends 100 Continue, once. */
    void invite() {
        if (!invited) {
            invited = true;
            client.sendContinue();
        }
    }

    /** Goes on from wherever an earlier attempt stopped. */
    Body stream(Step.Forward forward, Incoming.Patience beforeWaiting) {
        this.beforeWaiting = beforeWaiting;
        if (stream == null) {
            stream = forward.framing() == Framing.LENGTH
                    ? new Body.Sized(in, declaredLength(forward))
                    : client.unsizedBody(in);
        }
        return stream;
    }

    /** Counts towards the client's pace. Chunk sizes and extensions do not, or they could keep a permit. */
    void moved(int bytes) {
        unreported += bytes;
    }

    void release() {
        in.release();
    }

    private static long declaredLength(Step.Forward forward) {
        long[] length = {0};
        forward.writeFields((name, value) -> {
            if (name.equalsIgnoreCase("Content-Length")) {
                length[0] = Long.parseLong(value);
            }
        });
        return length[0];
    }

    private void awaitClient() throws Cut {
        Pace pace = call.uploadPace();
        pace.moved(unreported);
        unreported = 0;
        beforeWaiting.await();
        if (pace.patienceNanos() <= 0) {
            throw new Cut(Failure.CLIENT_TIMEOUT);
        }
        long start = System.nanoTime();
        client.inlet().await(pace.patienceNanos());
        pace.waited(System.nanoTime() - start);
    }
}
