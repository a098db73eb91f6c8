package headgate.loom.call;

import headgate.core.call.Failure;
import headgate.core.call.ProxyCall;
import headgate.core.http.Fields;
import headgate.loom.client.ClientExchange;
import headgate.loom.io.BufferPool;
import headgate.loom.io.TransferException;
import headgate.loom.server.ServerCodec;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** A request's body, streamed from the client or held in memory. It outlasts an attempt, and never waits. */
final class RequestBody {
    private final ProxyCall call;
    private final ClientExchange client;
    private final BufferPool buffers;
    private @Nullable ByteBuffer held;
    private long count;
    private boolean ended;

    RequestBody(ProxyCall call, ClientExchange client, BufferPool buffers) {
        this.call = call;
        this.client = client;
        this.buffers = buffers;
    }

    /** Reads into memory what has arrived. Returns true once that is all of it. */
    boolean hold(int length) throws TransferException {
        if (held == null) {
            held = ByteBuffer.allocate(length);
        }
        int read = 1;
        while (read > 0 && held.hasRemaining()) {
            read = read(held);
        }
        call.deadlines().fromClient().waiting(held.hasRemaining());
        return !held.hasRemaining();
    }

    /** A new attempt gets a held body from its start, and a streamed one from wherever the last attempt stopped. */
    void rewind() {
        ended &= held == null;
    }

    /** Writes the next piece. Returns false if the client has sent none. */
    boolean passTo(ServerCodec server) throws TransferException {
        if (held != null) {
            server.write(held.clear());
            ended = true;
            return true;
        }
        ByteBuffer piece = buffers.take();
        try {
            if (ended || read(piece) <= 0) {
                return false;
            }
            server.write(piece.flip());
            return true;
        } finally {
            buffers.give(piece);
        }
    }

    boolean ended() {
        return ended;
    }

    Fields trailers() {
        return client.trailers();
    }

    private int read(ByteBuffer into) throws TransferException {
        int start = into.position();
        int read = client.read(into);
        long declared = client.head().length();
        if (read > 0) {
            count += read;
            if (!(held == null ? call.uploaded(into.slice(start, read)) : call.uploaded(read))) {
                throw new TransferException(Failure.BODY_TOO_LARGE);
            }
        }
        if (declared >= 0 && (count > declared || (read < 0 && count < declared))) {
            throw new TransferException(Failure.BAD_REQUEST);
        }
        ended = read < 0 || count == declared;
        return read;
    }
}
