package headgate.loom;

import headgate.core.call.Failure;
import headgate.core.call.Pace;
import headgate.core.call.ProxyCall;
import headgate.core.http.Fields;
import headgate.core.http.WireLimits;
import java.nio.ByteBuffer;

/** Waits for the client to take a response, at the pace that it is held to. */
final class Download {
    private final ProxyCall call;
    private final Exchange client;

    /** Body bytes that were added since the client last caught up. */
    private long held;

    private long reported;
    private long lookNanos;

    Download(ProxyCall call, Exchange client) {
        this.call = call;
        this.client = client;
        this.reported = client.outlet().progress();
    }

    /** Adds a piece of the body. It never waits. */
    void add(ByteBuffer piece) {
        held += piece.remaining();
        call.downloaded(piece.remaining());
        client.addBody(piece);
    }

    /** Flushes, and waits for the client unless the server may be read ahead of it. */
    void flush() throws Cut {
        if (client.flush()) {
            held = 0;
        } else if (client.outlet().broken() || held > WireLimits.READ_AHEAD || !call.mayReadAhead()) {
            awaitClient();
            held = 0;
        }
    }

    /** Ends the response, and waits until the client has all of it. */
    void end(Fields trailers) throws Cut {
        client.endResponse(trailers);
        awaitClient();
    }

    private void awaitClient() throws Cut {
        Outlet outlet = client.outlet();
        while (!outlet.drained()) {
            if (outlet.broken()) {
                throw new Cut(Failure.CLIENT_GONE);
            }
            Pace pace = call.downloadPace();
            long progress = outlet.progress();
            pace.moved(progress - reported);
            reported = progress;
            long patience = pace.patienceNanos();
            if (patience <= 0) {
                throw new Cut(Failure.CLIENT_TIMEOUT);
            }
            lookNanos = Math.max(lookNanos, patience / Outlet.LOOKS_PER_TIMEOUT);
            long start = System.nanoTime();
            outlet.await(Math.min(patience, lookNanos));
            pace.waited(System.nanoTime() - start);
        }
    }
}
