package headgate.perf.rig;

import java.net.URI;

/** A proxy that is ready for requests at {@code uri}. */
public record Proxy(Child child, URI uri, double startMillis) implements AutoCloseable {
    @Override
    public void close() {
        child.close();
    }

    static URI loopback(int port) {
        return URI.create("http://127.0.0.1:" + port);
    }
}
