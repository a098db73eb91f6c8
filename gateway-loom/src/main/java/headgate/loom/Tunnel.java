package headgate.loom;

import headgate.core.call.Failure;
import java.nio.ByteBuffer;
import java.util.concurrent.locks.LockSupport;

/** Copies bytes both ways after a 101, until either side closes or both have been silent for too long. */
final class Tunnel {
    private final Exchange client;
    private final Download download;
    private final Link server;
    private final long silenceNanos;
    private final Thread caller = Thread.currentThread();

    private volatile long lastMoved = System.nanoTime();
    private volatile boolean downEnded;
    private volatile boolean upEnded;

    Tunnel(Exchange client, Download download, Link server, long silenceNanos) {
        this.client = client;
        this.download = download;
        this.server = server;
        this.silenceNanos = silenceNanos;
    }

    void run() throws Cut {
        Thread up = Calls.spawn(this::copyUp);
        try {
            copyDown();
        } finally {
            downEnded = true;
            LockSupport.unpark(up);
            while (!upEnded) {
                LockSupport.park(this);
            }
        }
        download.end(Body.NO_TRAILERS);
    }

    private void copyDown() throws Cut {
        Inlet in = server.inlet;
        download.flush();
        while (true) {
            boolean ended = in.ended() || upEnded;
            ByteBuffer piece = in.peek();
            if (piece != null) {
                download.add(take(piece));
                download.flush();
            } else if (in.broken() && !upEnded) {
                throw new Cut(Failure.SERVER_CLOSED);
            } else if (ended) {
                return;
            } else {
                long left = lastMoved + silenceNanos - System.nanoTime();
                if (left <= 0) {
                    throw new Cut(Failure.SERVER_TIMEOUT);
                }
                in.await(left);
            }
        }
    }

    private void copyUp() {
        Inlet in = client.inlet();
        try {
            while (!downEnded) {
                boolean ended = in.ended();
                ByteBuffer piece = in.peek();
                if (piece != null) {
                    server.outlet.add(take(piece));
                    drainServer();
                } else if (ended) {
                    return;
                } else {
                    in.await(Long.MAX_VALUE);
                }
            }
        } catch (Cut serverStopped) {
            // The other direction passes on what the server has sent, and then ends the tunnel.
        } finally {
            upEnded = true;
            LockSupport.unpark(caller);
        }
    }

    private void drainServer() throws Cut {
        Stall stall = new Stall(server.outlet, silenceNanos, Failure.SERVER_TIMEOUT);
        while (!server.outlet.flush() && !downEnded) {
            if (server.outlet.broken()) {
                throw new Cut(Failure.SERVER_CLOSED);
            }
            stall.await();
        }
    }

    private ByteBuffer take(ByteBuffer piece) {
        lastMoved = System.nanoTime();
        ByteBuffer taken = piece.slice();
        piece.position(piece.limit());
        return taken;
    }
}
