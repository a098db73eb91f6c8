package headgate.loom.call;

import headgate.core.body.BodyPipe;
import headgate.core.call.Failure;
import headgate.core.call.Leg;
import headgate.core.call.ProxyCall;
import headgate.core.http.Fields;
import headgate.core.http.WireLimits;
import headgate.loom.client.ClientExchange;
import headgate.loom.io.Alarm;
import headgate.loom.io.BufferPool;
import headgate.loom.io.ByteQueue;
import headgate.loom.io.TransferException;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** Passes a response's body to the client, and keeps what the client cannot take yet. */
final class Download {
    private final ProxyCall call;
    private final ClientExchange client;
    private final ByteQueue waiting;
    private @Nullable BodyPipe pipe;
    private @Nullable ByteBuffer fromPipe;
    private long handedOver;
    private long reported;

    Download(ProxyCall call, ClientExchange client, BufferPool buffers) {
        this.call = call;
        this.client = client;
        this.waiting = new ByteQueue(buffers);
        this.reported = client.sent();
    }

    void passThrough(BodyPipe stage, Alarm alarm) {
        pipe = stage;
        stage.onProgress(alarm::ring);
    }

    /** Takes a copy of the next piece. It is sent with a later one, or by a flush. */
    void add(ByteBuffer piece) throws TransferException {
        if (pipe != null) {
            pipe.add(piece);
            return;
        }
        if (waiting.first() == null) {
            client.write(piece);
        }
        waiting.add(piece);
    }

    /** True if more should be read from the server. */
    boolean hasRoom() throws TransferException {
        if (pipe != null) {
            writeWaiting();
            return pipe.hasRoom();
        }
        return (writeWaiting() && client.takesMore())
                || (waiting.size() <= WireLimits.READ_AHEAD && call.mayReadAhead());
    }

    /** Starts to send all that was added. Returns true if the client has taken it. */
    boolean flush() throws TransferException {
        boolean written = writeWaiting();
        boolean flushed = client.flush();
        while (flushed && !written) {
            long before = handedOver;
            written = writeWaiting();
            flushed = handedOver > before && client.flush();
        }
        return report(flushed);
    }

    /** Ends the response, and waits until the client has all of it. */
    void end(Fields trailers, Alarm alarm) throws TransferException {
        if (pipe != null) {
            pipe.end();
        }
        while ((!writeWaiting() && !flush()) || awaitsDisk()) {
            awaitClient(alarm);
        }
        client.endResponse(trailers);
        while (!report(client.flush())) {
            awaitClient(alarm);
        }
    }

    private boolean awaitsDisk() throws TransferException {
        if (pipe == null || pipe.isExhausted()) {
            return false;
        }
        return !(flush() && pipe.isExhausted());
    }

    private void awaitClient(Alarm alarm) throws TransferException {
        if (client.gone()) {
            throw new TransferException(Failure.CLIENT_GONE);
        }
        alarm.await();
    }

    private boolean writeWaiting() throws TransferException {
        for (ByteBuffer piece = next(); piece != null; piece = next()) {
            int before = piece.remaining();
            client.write(piece);
            handedOver += before - piece.remaining();
            if (piece.hasRemaining()) {
                return false;
            }
        }
        return true;
    }

    /** What a slow client has yet to take stays in the pipe, but for one piece. */
    private @Nullable ByteBuffer next() throws TransferException {
        if (pipe == null) {
            return waiting.first();
        }
        if (fromPipe == null || !fromPipe.hasRemaining()) {
            fromPipe = pipe.poll();
        }
        if (pipe.isBroken()) {
            throw new TransferException(Failure.SPILL_FAILED);
        }
        return fromPipe;
    }

    private boolean report(boolean taken) {
        Leg toClient = call.deadlines().toClient();
        long sent = client.sent();
        toClient.moved(sent - reported);
        reported = sent;
        toClient.waiting(!taken && client.blocked());
        return taken;
    }
}
