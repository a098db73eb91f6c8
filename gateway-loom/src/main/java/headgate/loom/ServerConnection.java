package headgate.loom;

import headgate.core.call.Failure;
import headgate.core.call.Step;
import headgate.core.upstream.Endpoint;

/** A connection to a server, which one call at a time leases. */
final class ServerConnection implements Loop.Owner {
    final Link link;

    private final Endpoint endpoint;
    private boolean reused;
    private volatile boolean idle;

    /** While this is set, a call is parked with no timer and relies on the sweep. */
    private volatile boolean sleeping;

    private volatile long deadline;

    /** Call it on the link's loop. */
    ServerConnection(Link link, Endpoint endpoint) {
        this.link = link;
        this.endpoint = endpoint;
        link.ownedBy(this);
    }

    /** A kept-alive connection if the step allows one, or else a new one. */
    static ServerConnection lease(Step.Forward forward, Exchange client) throws Cut {
        while (!forward.needsNewConnection()) {
            ServerConnection kept = client.loop().idle.take(forward.endpoint());
            if (kept == null) {
                break;
            }
            kept.idle = false;
            if (!forward.replayable()) {
                kept.link.inlet.refresh();
            }
            if (kept.link.inlet.quiet()) {
                return kept;
            }
            kept.close();
        }
        return new Dial(client.loop(), forward.endpoint()).await(forward.connectTimeoutNanos(), client);
    }

    boolean reused() {
        return reused;
    }

    /** Parks until the server sends something or the thread is unparked. Fails once the deadline has passed. */
    void await(long deadline) throws Cut {
        long left = deadline - System.nanoTime();
        if (left <= 0) {
            // It may be the I/O thread that is late, and not the server.
            link.inlet.refresh();
            if (link.inlet.quiet()) {
                throw new Cut(Failure.SERVER_TIMEOUT);
            }
            return;
        }
        if (left <= Loop.HORIZON_NANOS) {
            link.inlet.await(left);
            return;
        }
        this.deadline = deadline;
        sleeping = true;
        link.inlet.await(Long.MAX_VALUE);
        sleeping = false;
    }

    /** Keeps it for another call, if nothing of this one is left on it. */
    void release() {
        reused = true;
        idle = true;
        if (!link.outlet.drained() || !link.inlet.quiet() || !link.loop.idle.offer(endpoint, this)) {
            close();
        }
    }

    void close() {
        if (link.outlet.drained()) {
            link.close();
        } else {
            // The end of the stream would wait behind bytes that the server is not reading.
            link.reset();
        }
    }

    /** An idle server has nothing to say, so any byte or its end makes the connection useless. */
    void dropIfSpoilt() {
        if (idle && !link.inlet.quiet() && link.loop.idle.remove(endpoint, this)) {
            close();
        }
    }

    @Override
    public void sweep(long now) {
        dropIfSpoilt();
        if (sleeping && deadline - now <= Loop.HORIZON_NANOS) {
            link.inlet.wake();
        }
    }
}
