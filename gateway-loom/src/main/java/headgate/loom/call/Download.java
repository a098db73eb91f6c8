package headgate.loom.call;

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

/** Passes a response's body to the client, and keeps what the client cannot take yet. */
final class Download {
    private final ProxyCall call;
    private final ClientExchange client;
    private final ByteQueue waiting;
    private long reported;

    Download(ProxyCall call, ClientExchange client, BufferPool buffers) {
        this.call = call;
        this.client = client;
        this.waiting = new ByteQueue(buffers);
        this.reported = client.sent();
    }

    /** Takes a copy of the next piece. It is sent with a later one, or by a flush. */
    void add(ByteBuffer piece) throws TransferException {
        if (waiting.first() == null) {
            client.write(piece);
        }
        waiting.add(piece);
    }

    /** True if more should be read from the server. */
    boolean hasRoom() throws TransferException {
        return writeWaiting() || (waiting.size() <= WireLimits.READ_AHEAD && call.mayReadAhead());
    }

    /** Starts to send all that was added. Returns true if the client has taken it. */
    boolean flush() throws TransferException {
        boolean written = writeWaiting();
        boolean flushed = client.flush();
        while (flushed && !written) {
            int before = waiting.size();
            written = writeWaiting();
            flushed = waiting.size() < before && client.flush();
        }
        return report(flushed);
    }

    /** Ends the response, and waits until the client has all of it. */
    void end(Fields trailers, Alarm alarm) throws TransferException {
        while (!writeWaiting() && !flush()) {
            awaitClient(alarm);
        }
        client.endResponse(trailers);
        while (!report(client.flush())) {
            awaitClient(alarm);
        }
    }

    private void awaitClient(Alarm alarm) throws TransferException {
        if (client.gone()) {
            throw new TransferException(Failure.CLIENT_GONE);
        }
        alarm.await();
    }

    private boolean writeWaiting() throws TransferException {
        for (ByteBuffer piece = waiting.first(); piece != null; piece = waiting.first()) {
            client.write(piece);
            if (piece.hasRemaining()) {
                return false;
            }
        }
        return true;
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
