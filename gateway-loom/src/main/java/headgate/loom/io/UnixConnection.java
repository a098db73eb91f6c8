package headgate.loom.io;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.SocketAddress;
import java.net.StandardProtocolFamily;
import java.nio.ByteBuffer;
import java.nio.channels.CancelledKeyException;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;
import org.xnio.IoUtils;
import org.xnio.StreamConnection;
import org.xnio.conduits.AbstractStreamSinkConduit;
import org.xnio.conduits.AbstractStreamSourceConduit;
import org.xnio.conduits.EmptyStreamSourceConduit;
import org.xnio.conduits.NullStreamSinkConduit;
import org.xnio.conduits.ReadReadyHandler;
import org.xnio.conduits.StreamSinkConduit;
import org.xnio.conduits.StreamSourceConduit;
import org.xnio.conduits.WriteReadyHandler;

/**
 * A Unix socket, with as much of XNIO's connection as a {@link Link} uses. XNIO has none, and lets no other channel
 * into its selectors, so one more thread watches all of these and tells their loops.
 */
public final class UnixConnection extends StreamConnection {
    private static final Selector SELECTOR = startWatching();

    private final Loop loop;
    private final SocketChannel channel;
    private final SocketAddress address;
    private final SelectionKey key;

    /** The operations that are resumed. The key lacks one from when it is ready until the loop has dealt with it. */
    private final AtomicInteger wanted = new AtomicInteger();

    private @Nullable ReadReadyHandler reader;
    private @Nullable WriteReadyHandler writer;

    private UnixConnection(Loop loop, SocketChannel channel, SocketAddress address) throws IOException {
        super(loop.thread());
        this.loop = loop;
        this.channel = channel;
        this.address = address;
        setSourceConduit(new Source());
        setSinkConduit(new Sink());
        key = channel.register(SELECTOR, 0, this);
    }

    /** It never waits: the kernel takes the connection into the server's backlog, or refuses it. */
    public static UnixConnection open(Loop loop, SocketAddress address) throws IOException {
        SocketChannel channel = SocketChannel.open(StandardProtocolFamily.UNIX);
        try {
            channel.configureBlocking(false);
            if (!channel.connect(address) && !channel.finishConnect()) {
                throw new IOException("the server's backlog is full");
            }
            return new UnixConnection(loop, channel, address);
        } catch (IOException | RuntimeException e) {
            IoUtils.safeClose(channel);
            throw e;
        }
    }

    private static Selector startWatching() {
        try {
            Selector selector = Selector.open();
            Thread.ofPlatform().name("headgate-unix").daemon().start(() -> watch(selector));
            return selector;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static void watch(Selector selector) {
        try {
            while (selector.isOpen()) {
                selector.select(key -> ((UnixConnection) key.attachment()).selected(key));
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void selected(SelectionKey selected) {
        try {
            int ready = selected.readyOps();
            selected.interestOpsAnd(~ready);
            loop.execute(() -> signal(ready));
        } catch (CancelledKeyException closed) {
            // The link has heard of that.
        }
    }

    private void signal(int ready) {
        if (reader != null && (ready & wanted.get() & SelectionKey.OP_READ) != 0) {
            reader.readReady();
        }
        if (writer != null && (ready & wanted.get() & SelectionKey.OP_WRITE) != 0) {
            writer.writeReady();
        }
        watchFor(ready & wanted.get());
    }

    private void resume(int operation) {
        wanted.updateAndGet(operations -> operations | operation);
        watchFor(operation);
    }

    private void suspend(int operation) {
        wanted.updateAndGet(operations -> operations & ~operation);
    }

    private void watchFor(int operations) {
        try {
            if ((key.interestOpsOr(operations) & operations) != operations) {
                SELECTOR.wakeup();
            }
        } catch (CancelledKeyException closed) {
            // The link has heard of that.
        }
    }

    /** The descriptor of a registered channel is freed by the next selection. */
    @Override
    protected void closeAction() throws IOException {
        channel.close();
        SELECTOR.wakeup();
    }

    @Override
    protected void notifyReadClosed() {}

    @Override
    protected void notifyWriteClosed() {}

    @Override
    public SocketAddress getPeerAddress() {
        return address;
    }

    @Override
    public SocketAddress getLocalAddress() {
        return address;
    }

    private final class Source extends AbstractStreamSourceConduit<StreamSourceConduit> {
        Source() {
            super(new EmptyStreamSourceConduit(thread));
        }

        @Override
        public int read(ByteBuffer into) throws IOException {
            return channel.read(into);
        }

        @Override
        public void resumeReads() {
            resume(SelectionKey.OP_READ);
        }

        @Override
        public void suspendReads() {
            suspend(SelectionKey.OP_READ);
        }

        @Override
        public void setReadReadyHandler(ReadReadyHandler handler) {
            reader = handler;
        }
    }

    private final class Sink extends AbstractStreamSinkConduit<StreamSinkConduit> {
        Sink() {
            super(new NullStreamSinkConduit(thread));
        }

        @Override
        public int write(ByteBuffer bytes) throws IOException {
            return channel.write(bytes);
        }

        @Override
        public long write(ByteBuffer[] bytes, int offset, int length) throws IOException {
            return channel.write(bytes, offset, length);
        }

        @Override
        public void terminateWrites() throws IOException {
            channel.shutdownOutput();
        }

        @Override
        public void resumeWrites() {
            resume(SelectionKey.OP_WRITE);
        }

        @Override
        public void suspendWrites() {
            suspend(SelectionKey.OP_WRITE);
        }

        @Override
        public void setWriteReadyHandler(WriteReadyHandler handler) {
            writer = handler;
        }
    }
}
