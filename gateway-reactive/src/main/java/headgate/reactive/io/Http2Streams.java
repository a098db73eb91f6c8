package headgate.reactive.io;

import headgate.core.http.WireLimits;
import io.netty.handler.codec.http2.DefaultHttp2Connection;
import java.util.LinkedHashSet;
import java.util.SequencedSet;

/** Netty's table of a connection's streams, which also remembers the latest that we have reset. */
final class Http2Streams extends DefaultHttp2Connection {
    /** Many times the streams that can be open, so it covers those reset within a round trip. */
    private static final int REMEMBERED_RESETS = 8 * WireLimits.MAX_STREAMS;

    private final SequencedSet<Integer> resetByUs = new LinkedHashSet<>();

    Http2Streams(boolean isServer) {
        super(isServer);
    }

    void rememberReset(int id) {
        if (resetByUs.add(id) && resetByUs.size() > REMEMBERED_RESETS) {
            resetByUs.removeFirst();
        }
    }

    boolean wasResetByUs(int id) {
        return resetByUs.contains(id);
    }

    /** Netty forgets a stream that it refuses after GOAWAY, and would end the connection when the peer cancels it. */
    @Override
    public boolean streamMayHaveExisted(int id) {
        return super.streamMayHaveExisted(id) || (goAwaySent() && wasResetByUs(id));
    }
}
