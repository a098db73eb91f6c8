package headgate.loom.client;

import headgate.core.call.Failure;
import headgate.loom.io.Link;
import headgate.loom.io.TransferException;
import java.io.IOException;
import java.net.SocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.FileChannel;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;
import org.xnio.StreamConnection;
import org.xnio.XnioIoThread;
import org.xnio.XnioWorker;
import org.xnio.channels.StreamSinkChannel;
import org.xnio.channels.StreamSourceChannel;
import org.xnio.conduits.ConduitReadableByteChannel;
import org.xnio.conduits.ConduitWritableByteChannel;
import org.xnio.conduits.Conduits;
import org.xnio.conduits.ReadReadyHandler;
import org.xnio.conduits.StreamSinkConduit;
import org.xnio.conduits.StreamSourceConduit;
import org.xnio.conduits.WriteReadyHandler;

/**
 * A client's link as Undertow sees it. Undertow reads and writes through a {@link Guard}, and never touches the real
 * socket. So the link goes on reading while Undertow does not, and a blocking stream parks its thread where XNIO would
 * open a selector for it.
 */
final class ClientSocket extends StreamConnection {
    /** Stands between Undertow and the link's bytes. */
    interface Guard {
        int read(ByteBuffer into) throws IOException;

        /** True if a read would give bytes, the end or an error. */
        boolean readable();

        /** Adds all of it to the link's outlet. */
        void write(ByteBuffer bytes);

        /** Undertow will read no more. Returns false if that half of the socket is to count as open all the same. */
        default boolean endReads() {
            return true;
        }

        /**
         * True if the writer waits for room by itself, so that no write need be refused. After a refusal Undertow
         * expects the same bytes in one piece again, and ends its chunk in the wrong place otherwise.
         */
        default boolean pacesWrites() {
            return false;
        }

        /** True if all of a response has been written and none of it sent, so that no writer waits for its flush. */
        default boolean holdsWholeResponse() {
            return false;
        }

        /** Undertow has closed this socket, or we have. */
        void socketClosed();
    }

    final Guard guard;
    private final Link link;
    private final Source source = new Source();
    private final Sink sink = new Sink();

    ClientSocket(Link link, Guard guard) {
        super(link.loop.thread());
        this.link = link;
        this.guard = guard;
        setSourceConduit(source);
        setSinkConduit(sink);
    }

    /** Tells Undertow of input, if it wants to hear. Call it on the I/O thread. */
    void signalInput() {
        source.signal();
    }

    /** Tells Undertow of room, if it wants to hear. Call it on the I/O thread. */
    void signalRoom() {
        sink.signal();
    }

    /** Has Undertow read at once. Call it on the I/O thread. */
    void readNow() {
        source.notifyUndertow();
    }

    @Override
    public SocketAddress getPeerAddress() {
        return link.channel().getPeerAddress();
    }

    @Override
    public SocketAddress getLocalAddress() {
        return link.channel().getLocalAddress();
    }

    @Override
    protected void closeAction() {
        guard.socketClosed();
        source.unpark();
        sink.unpark();
    }

    @Override
    protected void notifyReadClosed() {
        Objects.requireNonNull(source.handler).terminated();
    }

    @Override
    protected void notifyWriteClosed() {
        Objects.requireNonNull(sink.handler).terminated();
    }

    /** Readiness in one direction. As with a selector, Undertow is told again for as long as it lasts. */
    private abstract class Direction {
        volatile boolean resumed;
        private volatile @Nullable Thread blocked;

        abstract boolean ready();

        abstract void notifyUndertow();

        void resume() {
            resumed = true;
            if (ready()) {
                link.loop.execute(this::signal);
            }
        }

        void wakeUp() {
            resumed = true;
            link.loop.execute(this::notifyUndertow);
        }

        void signal() {
            unpark();
            if (resumed && isOpen() && ready()) {
                notifyUndertow();
                if (resumed && ready()) {
                    link.loop.execute(this::signal);
                }
            }
        }

        void park(long nanos) {
            blocked = Thread.currentThread();
            if (isOpen() && !ready()) {
                LockSupport.parkNanos(this, nanos);
            }
            blocked = null;
        }

        void unpark() {
            LockSupport.unpark(blocked);
        }
    }

    private final class Source extends Direction implements StreamSourceConduit {
        @Nullable
        ReadReadyHandler handler;

        @Override
        boolean ready() {
            return guard.readable();
        }

        @Override
        void notifyUndertow() {
            Objects.requireNonNull(handler).readReady();
        }

        @Override
        public int read(ByteBuffer into) throws IOException {
            return isReadShutdown() ? -1 : guard.read(into);
        }

        @Override
        public long read(ByteBuffer[] into, int offset, int length) throws IOException {
            for (int i = offset; i < offset + length; i++) {
                if (into[i].hasRemaining()) {
                    return read(into[i]);
                }
            }
            return 0;
        }

        @Override
        public long transferTo(long position, long count, FileChannel target) throws IOException {
            return target.transferFrom(new ConduitReadableByteChannel(this), position, count);
        }

        @Override
        public long transferTo(long count, ByteBuffer through, StreamSinkChannel target) throws IOException {
            return Conduits.transfer(this, count, through, target);
        }

        @Override
        public void terminateReads() {
            if (guard.endReads() && readClosed()) {
                notifyReadClosed();
            }
        }

        @Override
        public boolean isReadShutdown() {
            return ClientSocket.this.isReadShutdown();
        }

        @Override
        public void resumeReads() {
            resume();
        }

        @Override
        public void suspendReads() {
            resumed = false;
        }

        @Override
        public void wakeupReads() {
            wakeUp();
        }

        @Override
        public boolean isReadResumed() {
            return resumed;
        }

        @Override
        public void awaitReadable() {
            park(Long.MAX_VALUE);
        }

        @Override
        public void awaitReadable(long time, TimeUnit unit) {
            park(unit.toNanos(time));
        }

        @Override
        public XnioWorker getWorker() {
            return thread.getWorker();
        }

        @Override
        public XnioIoThread getReadThread() {
            return thread;
        }

        @Override
        public void setReadReadyHandler(ReadReadyHandler handler) {
            this.handler = handler;
        }
    }

    private final class Sink extends Direction implements StreamSinkConduit {
        @Nullable
        WriteReadyHandler handler;

        @Override
        boolean ready() {
            return link.outlet.drained() || link.outlet.broken();
        }

        @Override
        void notifyUndertow() {
            Objects.requireNonNull(handler).writeReady();
        }

        @Override
        public int write(ByteBuffer bytes) throws IOException {
            return (int) write(new ByteBuffer[] {bytes}, 0, 1);
        }

        /** Takes all or nothing. What it takes is sent by the next write or flush. */
        @Override
        public long write(ByteBuffer[] bytes, int offset, int length) throws IOException {
            if (isWriteShutdown()) {
                throw new ClosedChannelException();
            }
            long count = 0;
            if (unlessBroken(guard.pacesWrites() || link.outlet.flushIfFull())) {
                for (int i = offset; i < offset + length; i++) {
                    count += bytes[i].remaining();
                    guard.write(bytes[i]);
                }
            }
            return count;
        }

        @Override
        public boolean flush() throws IOException {
            return unlessBroken(guard.holdsWholeResponse() ? link.outlet.flushWithRound() : link.outlet.flush());
        }

        private boolean unlessBroken(boolean drained) throws IOException {
            if (link.outlet.broken()) {
                throw new TransferException(Failure.CLIENT_GONE);
            }
            return drained;
        }

        @Override
        public int writeFinal(ByteBuffer bytes) throws IOException {
            return Conduits.writeFinalBasic(this, bytes);
        }

        @Override
        public long writeFinal(ByteBuffer[] bytes, int offset, int length) throws IOException {
            return Conduits.writeFinalBasic(this, bytes, offset, length);
        }

        @Override
        public long transferFrom(FileChannel file, long position, long count) throws IOException {
            return file.transferTo(position, count, new ConduitWritableByteChannel(this));
        }

        @Override
        public long transferFrom(StreamSourceChannel from, long count, ByteBuffer through) throws IOException {
            return Conduits.transfer(from, count, through, this);
        }

        /** The guard ends the link's output, once it knows whether the message is whole. */
        @Override
        public void terminateWrites() {
            if (writeClosed()) {
                notifyWriteClosed();
            }
        }

        @Override
        public void truncateWrites() {
            terminateWrites();
        }

        @Override
        public boolean isWriteShutdown() {
            return ClientSocket.this.isWriteShutdown();
        }

        @Override
        public void resumeWrites() {
            resume();
        }

        @Override
        public void suspendWrites() {
            resumed = false;
        }

        @Override
        public void wakeupWrites() {
            wakeUp();
        }

        @Override
        public boolean isWriteResumed() {
            return resumed;
        }

        @Override
        public void awaitWritable() {
            park(Long.MAX_VALUE);
        }

        @Override
        public void awaitWritable(long time, TimeUnit unit) {
            park(unit.toNanos(time));
        }

        @Override
        public XnioWorker getWorker() {
            return thread.getWorker();
        }

        @Override
        public XnioIoThread getWriteThread() {
            return thread;
        }

        @Override
        public void setWriteReadyHandler(WriteReadyHandler handler) {
            this.handler = handler;
        }
    }
}
