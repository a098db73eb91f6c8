package headgate.core.upstream;

import java.util.List;

/** Records what the core asks of an HTTP/2 connection. */
public final class FakeWire implements Http2Wire {
    public final Http2Connection<FakeWire> connection;
    public int pings;
    public boolean closed;

    private final List<FakeWire> dialed;

    public FakeWire(Http2Connection<FakeWire> connection, List<FakeWire> dialed) {
        this.connection = connection;
        this.dialed = dialed;
    }

    public void accept(int maxStreams) {
        connection.opened(null);
        connection.settings(maxStreams);
    }

    @Override
    public void dial() {
        dialed.add(this);
    }

    @Override
    public void ping() {
        pings++;
    }

    @Override
    public void close() {
        closed = true;
    }
}
