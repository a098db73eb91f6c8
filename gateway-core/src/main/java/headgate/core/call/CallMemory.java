package headgate.core.call;

import headgate.core.call.MemoryBudget.Use;
import headgate.core.http.ClientRequest;
import headgate.core.http.Framing;
import headgate.core.http.ServerResponse;
import headgate.core.http.WireLimits;

/**
 * One call's part of the {@link MemoryBudget}. A body counts once it may back up in the engine, so a stream that flows
 * or is silent costs no more than its head.
 */
final class CallMemory {
    /** A call's objects in the core and an engine, its thread's stack, and its connection to a server. */
    static final int CALL = 12 << 10;

    /** The most that an engine holds of one body for a peer that is not taking it. */
    static final int BACKLOG = WireLimits.READ_AHEAD + (16 << 10);

    /** An engine keeps a head as it came and as it goes on, and each field is several objects. */
    private static final int HEAD_COPIES = 2;

    private static final int PER_FIELD = 128;

    /** The body that goes one way. */
    final class Flow {
        private long mayBackUp;
        private long taken;

        private void expect(Framing framing, long length) {
            mayBackUp = switch (framing) {
                case NONE -> 0;
                case LENGTH -> Math.min(length, BACKLOG);
                case CHUNKED, UNTIL_CLOSE -> BACKLOG;
            };
        }

        /** Takes what this body needs if its receiver is slow. False if the budget has no room for that. */
        boolean reserve() {
            synchronized (CallMemory.this) {
                long more = mayBackUp - taken;
                if (more <= 0 || closed) {
                    return true;
                }
                if (!take(more, Use.forSize(mayBackUp))) {
                    return false;
                }
                taken += more;
                return true;
            }
        }

        /** The receiver has begun or ceased to hold bytes back. A body keeps its room to its end; a stream does not. */
        void backedUp(boolean backedUp) {
            if (backedUp && !reserve()) {
                starved = true;
            } else if (!backedUp && stream) {
                release();
            }
        }

        private void release() {
            synchronized (CallMemory.this) {
                giveBack(taken);
                taken = 0;
            }
        }
    }

    final Flow upload = new Flow();
    final Flow download = new Flow();

    private final MemoryBudget budget;
    private long held;
    private boolean closed;
    private volatile boolean stream;
    private volatile boolean starved;

    CallMemory(MemoryBudget budget) {
        this.budget = budget;
    }

    /** Takes what the call and its head need. False if there is no room even to hold it while it is refused. */
    synchronized boolean open(ClientRequest request) {
        long head = (long) HEAD_COPIES * request.headBytes() + (long) PER_FIELD * request.headLines();
        if (take(CALL + head, Use.forSize(head / HEAD_COPIES))) {
            upload.expect(request.framing(), request.length());
            return true;
        }
        starved = true;
        return take(head, Use.REFUSAL);
    }

    /** Takes what a large response head needs, or sets the call {@linkplain #isStarved starved}. */
    synchronized void responded(ServerResponse response, boolean isStream) {
        Framing framing = response.isUpgrade() ? Framing.UNTIL_CLOSE : response.framing();
        download.expect(framing, response.length());
        if (response.isUpgrade()) {
            upload.expect(framing, -1);
        }
        if (isStream) {
            stream = true;
            upload.release();
        }
        if (response.headBytes() > Use.SMALL && !take((long) HEAD_COPIES * response.headBytes(), Use.BULK)) {
            starved = true;
        }
    }

    /** True once the call needs memory that it cannot have, and so must end. */
    boolean isStarved() {
        return starved;
    }

    /** The gateway answers the call itself, which takes no more memory. */
    synchronized void answeredLocally() {
        starved = false;
        upload.expect(Framing.NONE, 0);
        download.expect(Framing.NONE, 0);
    }

    /** Takes more for a copy of a body, which then has this size. */
    synchronized boolean takeForCopy(long more, long size) {
        return take(more, Use.forSize(size));
    }

    /** Takes only from a budget that has plenty left. It goes back as a copy's does. */
    synchronized boolean takeOptional(long bytes) {
        return take(bytes, Use.OPTIONAL);
    }

    synchronized void giveBackCopy(long bytes) {
        giveBack(bytes);
    }

    private boolean take(long bytes, Use use) {
        boolean granted = !closed && budget.tryTake(bytes, use);
        held += granted ? bytes : 0;
        return granted;
    }

    private void giveBack(long bytes) {
        if (!closed && bytes > 0) {
            held -= bytes;
            budget.giveBack(bytes);
        }
    }

    synchronized void close() {
        giveBack(held);
        closed = true;
    }
}
