package headgate.loom.call;

import headgate.core.body.BodyPipe;
import headgate.core.call.Failure;
import headgate.core.call.ProxyCall;
import headgate.core.http.Fields;
import headgate.loom.client.ClientExchange;
import headgate.loom.io.BufferPool;
import headgate.loom.io.FieldList;
import headgate.loom.io.TransferException;
import headgate.loom.server.ServerCodec;
import java.nio.ByteBuffer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A request's body, streamed from the client, held in memory or passed through a pipe. It outlasts an attempt, and
 * never waits.
 */
final class RequestBody {
    private final ProxyCall call;
    private final ClientExchange client;
    private final BufferPool buffers;
    private @Nullable ByteBuffer held;
    private @Nullable BodyPipe pipe;
    private boolean bufferedWhole;
    private long count;

    /** The client's last byte has been read. */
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
            read = read(held, piece -> call.uploaded(piece.remaining()));
        }
        call.deadlines().fromClient().waiting(held.hasRemaining());
        return !held.hasRemaining();
    }

    /** Reads into the pipe what has arrived. Returns true once that is all of it, or the pipe is full. */
    boolean buffer(BodyPipe into) throws TransferException {
        pipe = into;
        fill(into, piece -> call.buffered(piece.remaining()));
        bufferedWhole = ended;
        call.deadlines().fromClient().waiting(true);
        return ended || into.isFull();
    }

    boolean isBufferedWhole() {
        return bufferedWhole;
    }

    private void fill(BodyPipe into, Predicate<ByteBuffer> admits) throws TransferException {
        ByteBuffer piece = buffers.take();
        try {
            while (!ended && into.hasRoom()) {
                if (read(piece.clear().limit(BodyPipe.PIECE), admits) == 0) {
                    return;
                }
                into.add(piece.flip());
            }
        } finally {
            buffers.give(piece);
        }
        if (ended) {
            into.end();
        }
    }

    private boolean passPiped(BodyPipe from, ServerCodec server) throws TransferException {
        fill(from, _ -> true);
        ByteBuffer piece = from.poll();
        if (from.isBroken()) {
            throw new TransferException(Failure.SPILL_FAILED);
        }
        if (piece == null) {
            return false;
        }
        if (!call.uploaded(piece)) {
            throw new TransferException(Failure.BODY_TOO_LARGE);
        }
        server.write(piece);
        return true;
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
        if (pipe != null) {
            return passPiped(pipe, server);
        }
        ByteBuffer piece = buffers.take();
        try {
            if (ended || read(piece, call::uploaded) <= 0) {
                return false;
            }
            server.write(piece.flip());
            return true;
        } finally {
            buffers.give(piece);
        }
    }

    boolean ended() {
        return pipe == null ? ended : pipe.isExhausted();
    }

    Fields trailers() {
        return bufferedWhole ? FieldList.NONE : client.trailers();
    }

    private int read(ByteBuffer into, Predicate<ByteBuffer> admits) throws TransferException {
        int start = into.position();
        int read = client.read(into);
        long declared = client.head().length();
        if (read > 0) {
            count += read;
            if (!admits.test(into.slice(start, read))) {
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
