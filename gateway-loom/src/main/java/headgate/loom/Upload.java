package headgate.loom;

import headgate.core.call.Failure;
import headgate.core.call.ProxyCall;
import headgate.core.call.Step;
import headgate.core.http.Framing;
import java.nio.ByteBuffer;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** Streams a request's body on a thread of its own, so that the server may answer at any point. */
final class Upload {
    private final ProxyCall call;
    private final RequestBody source;
    private final Step.Forward forward;
    private final Outlet server;
    private final Thread caller = Thread.currentThread();
    private @Nullable Thread thread;

    private volatile boolean cancelled;
    private volatile @Nullable Failure failure;
    private volatile boolean whole;
    private volatile boolean over;
    private long overAt;

    Upload(ProxyCall call, RequestBody source, Step.Forward forward, Outlet server) {
        this.call = call;
        this.source = source;
        this.forward = forward;
        this.server = server;
    }

    void start() {
        thread = Calls.spawn(this::run);
    }

    /** True once nothing more will be sent, for whatever reason. */
    boolean over() {
        return over;
    }

    long overAt() {
        return overAt;
    }

    /** True once the body's end has been handed to the server's outlet. */
    boolean whole() {
        return whole;
    }

    void throwFailure() throws Cut {
        Failure failed = failure;
        if (failed != null) {
            throw new Cut(failed);
        }
    }

    /** Returns once the thread has let go of both connections. */
    void stop() {
        cancelled = true;
        LockSupport.unpark(thread);
        while (!over) {
            LockSupport.park(this);
        }
    }

    private void run() {
        Failure outcome = Failure.CLIENT_GONE;
        try {
            copy();
            outcome = null;
        } catch (Cut cut) {
            // A server that has stopped reading may have answered, and the caller is there to read that.
            outcome = cut.failure() == Failure.SERVER_CLOSED ? null : cut.failure();
        } finally {
            failure = outcome;
            overAt = System.nanoTime();
            over = true;
            LockSupport.unpark(caller);
        }
    }

    private void copy() throws Cut {
        boolean chunked = forward.framing() == Framing.CHUNKED;
        Body body = source.stream(forward, this::drain);
        boolean sent = false;
        for (ByteBuffer piece = body.next(); piece != null; piece = body.next()) {
            source.moved(piece.remaining());
            if (!call.uploaded(piece.remaining())) {
                throw new Cut(Failure.BODY_TOO_LARGE);
            }
            if (body.ended()) {
                sent = true;
                call.requestSent();
            }
            if (chunked) {
                server.addChunk(piece);
            } else {
                server.add(piece);
            }
            if (!sent && (server.full() || cancelled)) {
                drain();
            }
        }
        if (!sent) {
            call.requestSent();
        }
        if (chunked) {
            server.addLastChunk(body.trailers());
        }
        source.release();
        server.flush();
        whole = true;
    }

    private void drain() throws Cut {
        server.flush();
        Stall stall = new Stall(server, forward.stallTimeoutNanos(), Failure.SERVER_TIMEOUT);
        while (!server.drained() || cancelled) {
            if (cancelled || server.broken()) {
                throw new Cut(Failure.SERVER_CLOSED);
            }
            stall.await();
        }
    }
}
