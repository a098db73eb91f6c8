package headgate.loom;

import headgate.core.http.WireLimits;
import java.io.IOException;
import org.xnio.IoUtils;
import org.xnio.Options;
import org.xnio.StreamConnection;

/**
 * A TCP connection to a client or a server, with or without TLS. It is made on its loop's thread, and closed on another:
 * there XNIO 3.8 would poll all ready sockets again for each close, so a crowd that leaves would cost its square.
 */
final class Link {
    final Loop loop;
    final Inlet inlet;
    final Outlet outlet;

    private final StreamConnection socket;
    private final StreamConnection channel;
    private final boolean plain;
    private Loop.Owner owner = _ -> {};

    /** @param channel the socket itself, or TLS on top of it */
    @SuppressWarnings("ReferenceEquality") // It is the identity that matters.
    Link(Loop loop, StreamConnection socket, StreamConnection channel) {
        this.loop = loop;
        this.socket = socket;
        this.channel = channel;
        plain = channel == socket;
        inlet = new Inlet(loop, channel.getSourceChannel(), plain);
        outlet = new Outlet(loop, channel.getSinkChannel(), plain);
        loop.add(this);
        // Later, since a close can come from within a read or a write.
        socket.setCloseListener(_ -> loop.execute(this::closed));
    }

    StreamConnection channel() {
        return channel;
    }

    /** Call it on the loop's thread. */
    void ownedBy(Loop.Owner owner) {
        this.owner = owner;
    }

    void sweep(long now, boolean draining) {
        if (draining) {
            owner.drain();
        }
        owner.sweep(now);
    }

    /** Closes at once. TLS gets no close_notify, so the peer can tell this from an orderly end. */
    void close() {
        Runnable close = () -> IoUtils.safeClose(socket);
        if (plain && !loop.isCurrent()) {
            close.run();
        } else {
            // Behind the writes that the loop has been given.
            loop.execute(() -> Calls.spawn(close));
        }
    }

    /** Closes with a reset, which no peer takes for the end of a message, and drops what the kernel has not sent. */
    void reset() {
        try {
            socket.setOption(Options.CLOSE_ABORT, true);
        } catch (IOException alreadyClosed) {
            // Nothing is left to reset.
        }
        close();
    }

    /**
     * Ends our side and drops what the peer still sends, until it ends too. Closing on unread bytes would send a
     * reset, which can destroy our last bytes before the peer has read them (RFC 9112, section 9.6).
     */
    void linger() {
        inlet.expectClose();
        outlet.end();
        long deadline = System.nanoTime() + WireLimits.LINGER.toNanos();
        loop.execute(() -> {
            ownedBy(now -> {
                if (now - deadline >= 0 || (inlet.ended() && outlet.drained())) {
                    close();
                }
            });
            inlet.listen(this::dropInput);
            dropInput();
        });
    }

    private void dropInput() {
        inlet.discard();
        if (inlet.ended() && (outlet.drained() || outlet.broken()) && socket.isOpen()) {
            close();
        }
    }

    /** Tells whoever uses it that it is closed, and makes sure of that. Call it on the loop's thread. */
    void closed() {
        loop.remove(this);
        IoUtils.safeClose(channel, socket);
        owner.closed();
        outlet.closed();
        inlet.closed();
    }
}
