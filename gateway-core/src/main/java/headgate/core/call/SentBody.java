package headgate.core.call;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/**
 * A copy of what has been sent of a streamed request body to an HTTP/2 server, which may yet say that it did not
 * process the request. It is kept until the server answers, and counts against the memory budget.
 */
final class SentBody {
    /** A server takes one flow-control window of a request that it will not process. grpc-java's is 1 MiB. */
    static final int MAX_BYTES = 2 * 1024 * 1024;

    /** What a piece costs beyond its bytes, so that tiny pieces are bounded too. */
    private static final int PIECE_OVERHEAD = 32;

    private final CallMemory memory;
    private final List<byte[]> pieces = new ArrayList<>(1);
    private long cost;
    private long counted;
    private boolean whole = true;

    /** True from the decision to send it again until it is taken. A piece that arrives meanwhile must not be lost. */
    private boolean promised;

    SentBody(CallMemory memory) {
        this.memory = memory;
    }

    synchronized void add(ByteBuffer piece) {
        int length = piece.remaining();
        if (!whole || length == 0) {
            return;
        }
        int more = length + PIECE_OVERHEAD;
        cost += more;
        if (cost <= MAX_BYTES && memory.takeForCopy(more, cost)) {
            counted += more;
        } else if (!promised) {
            drop();
            return;
        }
        byte[] copy = new byte[length];
        piece.get(piece.position(), copy);
        pieces.add(copy);
    }

    /** Returns false if part of the body is gone. */
    synchronized boolean promise() {
        promised = whole;
        return whole;
    }

    synchronized List<ByteBuffer> take() {
        promised = false;
        return pieces.stream().map(ByteBuffer::wrap).toList();
    }

    synchronized void drop() {
        whole = false;
        pieces.clear();
        if (counted > 0) {
            memory.giveBackCopy(counted);
            counted = 0;
        }
    }
}
