package headgate.loom.server;

import headgate.core.call.Failure;
import headgate.core.call.Step;
import headgate.core.http.Fields;
import headgate.core.http.Framing;
import headgate.core.http.ServerResponse;
import headgate.core.http.Trailers;
import headgate.core.upstream.StreamLease;
import headgate.loom.io.Alarm;
import headgate.loom.io.ByteQueue;
import headgate.loom.io.FieldBlockWriter;
import headgate.loom.io.FieldList;
import headgate.loom.io.Frame;
import headgate.loom.io.Http2Head;
import headgate.loom.io.Link;
import headgate.loom.io.Outlet;
import headgate.loom.io.TransferException;
import io.undertow.protocols.http2.Http2Channel;
import java.nio.ByteBuffer;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** One request on a stream of a shared {@link Http2Socket}, under whose lock the I/O thread reports to it. */
final class Http2Codec implements ServerCodec {
    private final Http2Socket socket;
    private final StreamLease<Http2Socket> lease;
    private final Alarm alarm;
    private final Outlet outlet;

    // These belong to the call's thread.
    private final ByteQueue unsent;
    private final FieldList requestTrailers = new FieldList();
    private boolean requestEnded;
    private long sent;

    /** What the head has promised, less what has been read. Negative if it gave no length. */
    private long bodyLeft = -1;

    // The socket's lock guards these.
    private final ByteQueue received;
    private int stream;
    private long widened;
    private boolean awaitsRoom;
    private boolean endSent;
    private int held;
    private int windowOwed;
    private @Nullable ResponseHead head;
    private Fields trailers = FieldList.NONE;
    private boolean endReceived;
    private @Nullable Failure failure;
    private boolean open;
    private volatile int arrivals;

    Http2Codec(Http2Socket socket, StreamLease<Http2Socket> lease, Alarm alarm) {
        this.socket = socket;
        this.lease = lease;
        this.alarm = alarm;
        this.outlet = socket.link().outlet;
        this.unsent = new ByteQueue(socket.loop.buffers);
        this.received = new ByteQueue(socket.loop.buffers);
    }

    @Override
    public boolean reused() {
        return lease.reused();
    }

    @Override
    public void writeHead(String method, Step.Forward forward) {
        FieldBlockWriter block = new FieldBlockWriter().withoutTable();
        block.add(":method", method);
        block.add(":scheme", forward.endpoint().scheme());
        block.add(":authority", forward.authority());
        block.add(":path", forward.target());
        forward.writeFields(block);
        synchronized (socket) {
            endSent = forward.framing() == Framing.NONE;
            stream = socket.open(this, block, endSent);
            open = stream != 0;
            failure = open ? null : Failure.NOT_PROCESSED;
        }
        forward.uploadedBefore().forEach(unsent::add);
    }

    @Override
    public boolean hasRoom() {
        synchronized (socket) {
            return open && (unsent.size() < Frame.MAX_LENGTH || sendWhatFits());
        }
    }

    @Override
    public void write(ByteBuffer piece) {
        unsent.add(piece);
    }

    @Override
    public void endRequest(Fields last) {
        requestEnded = true;
        Trailers.copy(last, (name, value) -> requestTrailers.add(name.toLowerCase(Locale.ROOT), value));
    }

    @Override
    public boolean flush() {
        synchronized (socket) {
            boolean done = !open || sendWhatFits();
            outlet.flushSoon();
            return done;
        }
    }

    /** Returns true if nothing is left. */
    private boolean sendWhatFits() {
        boolean endsWithData = requestEnded && requestTrailers.isEmpty();
        int left = unsent.size();
        for (ByteBuffer piece = unsent.first(); piece != null; piece = unsent.first()) {
            int count = socket.takeWindow(Math.min(piece.remaining(), socket.streamWindow() + widened - sent));
            if (count == 0) {
                break;
            }
            left -= count;
            sent += count;
            endSent = endsWithData && left == 0;
            outlet.add(new Frame(count, Frame.DATA, endSent ? Frame.END_STREAM : 0, stream).encode());
            outlet.add(piece.slice(piece.position(), count));
            piece.position(piece.position() + count);
        }
        awaitsRoom = left > 0;
        if (requestEnded && !awaitsRoom && !endSent) {
            endSent = true;
            sendEnd();
        }
        return !awaitsRoom;
    }

    private void sendEnd() {
        if (requestTrailers.isEmpty()) {
            outlet.add(Frame.of(Frame.DATA, Frame.END_STREAM, stream));
        } else {
            FieldBlockWriter block = new FieldBlockWriter().withoutTable();
            requestTrailers.forEach(block);
            block.writeTo(outlet, Frame.HEADERS, Frame.END_STREAM, stream);
        }
    }

    /** Bytes that only wait for the I/O thread do not count. */
    @Override
    public boolean blocked() {
        return outlet.drained() || outlet.blocked();
    }

    @Override
    public long sent() {
        return sent;
    }

    @Override
    public @Nullable ResponseHead readHead() throws TransferException {
        synchronized (socket) {
            if (head == null && failure != null) {
                throw new TransferException(failure);
            }
            return head;
        }
    }

    @Override
    public void expectBody(ServerResponse response) {
        bodyLeft = response.framing() == Framing.LENGTH ? response.length() : -1;
        if (response.framing() == Framing.NONE) {
            synchronized (socket) {
                cancel();
                held = 0;
                endReceived = true;
            }
        }
    }

    @Override
    public @Nullable ByteBuffer read() throws TransferException {
        synchronized (socket) {
            ByteBuffer first = received.first();
            if (bodyLeft >= 0 && (held > bodyLeft || (endReceived && held < bodyLeft))) {
                throw new TransferException(Failure.BAD_RESPONSE);
            }
            if (first == null && failure != null) {
                throw new TransferException(failure);
            }
            ByteBuffer piece = first == null ? null : first.slice();
            if (first != null) {
                int count = first.remaining();
                first.position(first.limit());
                held -= count;
                bodyLeft -= bodyLeft < 0 ? 0 : count;
                windowOwed += count;
            }
            if (open && !endReceived && windowOwed >= Http2Socket.WINDOW / 2) {
                socket.send(Frame.of(Frame.WINDOW_UPDATE, 0, stream, windowOwed));
                windowOwed = 0;
            }
            return piece;
        }
    }

    @Override
    public boolean ended() {
        synchronized (socket) {
            return endReceived && held == 0 && bodyLeft <= 0;
        }
    }

    @Override
    public Fields trailers() {
        synchronized (socket) {
            return trailers;
        }
    }

    @Override
    public boolean poll() {
        int before = arrivals;
        socket.link().inlet.refreshOnLoop();
        return arrivals != before;
    }

    @Override
    public Link tunnel() {
        throw new IllegalStateException("HTTP/2 has no 101");
    }

    @Override
    public void recycle() {
        close();
    }

    @Override
    public void close() {
        synchronized (socket) {
            cancel();
            // This gives back the buffer of the last piece.
            ByteBuffer _ = received.first();
        }
        lease.close();
    }

    private void cancel() {
        if (open && !(endSent && endReceived)) {
            socket.send(Frame.of(Frame.RST_STREAM, 0, stream, Http2Channel.ERROR_CANCEL));
        }
        open = false;
        socket.forget(stream);
    }

    void fieldsArrived(Http2Head fields) {
        ResponseHead response = head == null ? ResponseHead.of(fields) : null;
        if (endReceived || (head == null ? response == null : !fields.areTrailers())) {
            malformed();
        } else if (response == null) {
            trailers = fields.fields;
            arrived(true);
        } else if (!response.isInterim()) {
            head = response;
            arrived(fields.endsStream);
        }
    }

    void dataArrived(Frame frame, ByteBuffer content) {
        if (head == null || endReceived || held + windowOwed + frame.length() > Http2Socket.WINDOW) {
            malformed();
            return;
        }
        held += content.remaining();
        windowOwed += frame.length() - content.remaining();
        received.add(content);
        arrived(frame.has(Frame.END_STREAM));
    }

    /** A server that has sent its whole response may reset the stream to stop the request (RFC 9113, section 8.1). */
    void closedByServer(Failure cause) {
        open = false;
        failure = endReceived ? null : cause;
        arrived(false);
    }

    void widen(int bytes) {
        widened += bytes;
        ringIfSending();
    }

    void ringIfSending() {
        if (awaitsRoom) {
            alarm.ring();
        }
    }

    private void malformed() {
        cancel();
        closedByServer(Failure.BAD_RESPONSE);
    }

    @SuppressWarnings("NonAtomicVolatileUpdate") // The socket's lock is held.
    private void arrived(boolean last) {
        endReceived |= last;
        arrivals++;
        alarm.ring();
    }
}
