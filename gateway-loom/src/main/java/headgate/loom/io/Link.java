package headgate.loom.io;

import headgate.core.http.WireLimits;
import java.io.IOException;
import org.xnio.IoUtils;
import org.xnio.Options;
import org.xnio.StreamConnection;

/**
 * A connection to a client or a server, with or without TLS. It is made on its loop's thread, and closed on another:
 * there XNIO 3.8 would poll all ready sockets again for each close, so closing n sockets at once would cost n squared.
 */
public final class Link implements Loop.Member {
    public final Loop loop;
    public final Inlet inlet;
    public final Outlet outlet;
    private final StreamConnection socket;
    private final StreamConnection channel;
    private final boolean plain;
    private volatile Loop.Member owner = _ -> {};

    /** @param channel the socket itself, or TLS on top of it */
    @SuppressWarnings("ReferenceEquality") // It compares identity on purpose.
    public Link(Loop loop, StreamConnection socket, StreamConnection channel) {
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

    public StreamConnection channel() {
        return channel;
    }

    /** The owner is swept with this link, and told when it has closed. */
    public void ownedBy(Loop.Member owner) {
        this.owner = owner;
    }

    @Override
    public void drain() {
        owner.drain();
    }

    @Override
    public void sweep(long now) {
        outlet.sweep();
        owner.sweep(now);
    }

    /** Closes at once. TLS gets no close_notify, so the peer can tell this from an orderly end. */
    public void close() {
        Runnable close = () -> IoUtils.safeClose(socket);
        if (plain && !loop.isCurrent()) {
            close.run();
        } else {
            // Behind the writes that the loop has been given.
            loop.execute(() -> Loop.spawn(close));
        }
    }

    /** Closes with a reset, which no peer takes for the end of a message, and drops what the kernel has not sent. */
    public void reset() {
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
    public void linger() {
        long deadline = System.nanoTime() + WireLimits.LINGER.toNanos();
        ownedBy(now -> {
            if (now - deadline >= 0 || (inlet.ended() && outlet.drained())) {
                close();
            }
        });
        inlet.listen(this::dropInput);
        inlet.expectClose();
        outlet.end();
        if (!inlet.quiet()) {
            loop.execute(this::dropInput);
        }
    }

    private void dropInput() {
        inlet.discard();
        if (inlet.ended() && (outlet.drained() || outlet.broken()) && socket.isOpen()) {
            close();
        }
    }

    /** Tells whoever uses it that it is closed, and makes sure of that. */
    @Override
    public void closed() {
        loop.remove(this);
        IoUtils.safeClose(channel, socket);
        outlet.closed();
        inlet.closed();
        owner.closed();
    }
}
