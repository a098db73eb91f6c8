package headgate.core.body;

import headgate.core.config.Config;
import headgate.core.http.WireLimits;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.function.LongPredicate;
import org.jspecify.annotations.Nullable;

/**
 * A queue of bytes whose middle goes to a file. In the order of the body they are {@link #loaded}, {@link #onDisk} and
 * {@link #newest}. A piece leaves memory only once the disk has it, so a failed write loses nothing: the spool is then
 * merely full sooner.
 */
public final class Spool implements BodyPipe {
    /** A body up to this size never touches the disk. */
    private static final int IN_MEMORY = WireLimits.READ_AHEAD;

    private static final int LOADED_AHEAD = 4;

    /** What spilling holds beyond an ordinary body's backlog: the loaded pieces, and those the engine has taken. */
    private static final int SPILL_MEMORY = (LOADED_AHEAD + 1) * PIECE;

    /** After so many reads and writes a spill thread turns to another body. */
    private static final int STEPS_PER_TURN = 16;

    private final SpillArea area;
    private final SpillFile file;
    private final long capacity;
    private final LongPredicate takeMemory;

    private final ArrayDeque<ByteBuffer> loaded = new ArrayDeque<>(LOADED_AHEAD);
    private final ArrayDeque<Integer> onDisk = new ArrayDeque<>(0);
    private final ArrayDeque<ByteBuffer> newest = new ArrayDeque<>(2);
    private final ArrayDeque<Integer> freeBlocks = new ArrayDeque<>(0);

    private Runnable wake = () -> {};
    private long size;
    private int newestSize;
    private boolean hasSpillMemory;
    private boolean awaited;
    private boolean draining;
    private boolean working;
    private boolean writeFailed;
    private boolean broken;
    private boolean ended;
    private boolean closed;

    /**
     * @param capacity it is full once it holds more than this
     * @param takeMemory asks the call's memory budget for so many bytes
     */
    public Spool(SpillArea area, Config.Spill config, long capacity, LongPredicate takeMemory) {
        this.area = area;
        this.file = new SpillFile(area, config);
        this.capacity = capacity;
        this.takeMemory = takeMemory;
    }

    @Override
    public synchronized void onProgress(Runnable action) {
        wake = action;
    }

    @Override
    public synchronized boolean hasRoom() {
        boolean room = size <= capacity && newestSize <= IN_MEMORY;
        if (!room) {
            awaited = true;
            startWork();
        }
        return room;
    }

    @Override
    public synchronized boolean isFull() {
        startWork();
        return size > capacity || (newestSize > IN_MEMORY && !working);
    }

    @Override
    public synchronized void add(ByteBuffer piece) {
        while (piece.hasRemaining() && !closed) {
            ByteBuffer last = newest.peekLast();
            if (last == null || !last.hasRemaining()) {
                last = ByteBuffer.allocate(PIECE);
                newest.addLast(last);
            }
            int length = Math.min(last.remaining(), piece.remaining());
            last.put(piece.slice(piece.position(), length));
            piece.position(piece.position() + length);
            size += length;
            newestSize += length;
        }
        startWork();
    }

    @Override
    public synchronized void end() {
        ended = true;
    }

    @Override
    public synchronized @Nullable ByteBuffer poll() {
        draining = true;
        ByteBuffer piece = loaded.pollFirst();
        if (piece == null && onDisk.isEmpty() && !newest.isEmpty()) {
            piece = newest.removeFirst().flip();
            newestSize -= piece.remaining();
        }
        if (piece == null) {
            awaited = true;
        } else {
            size -= piece.remaining();
        }
        startWork();
        return piece;
    }

    @Override
    public synchronized boolean isExhausted() {
        return ended && size == 0;
    }

    @Override
    public synchronized boolean isBroken() {
        return broken;
    }

    /** A spool that is closed with bytes in it never counts as exhausted. */
    @Override
    public synchronized void close() {
        if (closed) {
            return;
        }
        closed = true;
        loaded.clear();
        onDisk.clear();
        newest.clear();
        if (!working && file.isUsed()) {
            area.threads.execute(file::close);
        }
    }

    /** It waits until there are several pieces to read or write, since the change of threads costs more than one. */
    private void startWork() {
        if (!working && ((loaded.size() <= 1 && wantsRead()) || (newestSize > IN_MEMORY && wantsWrite()))) {
            working = true;
            area.threads.execute(this::work);
        }
    }

    private boolean wantsRead() {
        return draining && !broken && !onDisk.isEmpty() && loaded.size() < LOADED_AHEAD;
    }

    /** If true, the first of {@link #newest} is a whole piece, and {@link #freeBlocks} has a place for it. */
    private boolean wantsWrite() {
        boolean backedUp = newest.size() > 1 && (newestSize > IN_MEMORY || !onDisk.isEmpty());
        if (!backedUp || writeFailed || capacity <= IN_MEMORY) {
            return false;
        }
        hasSpillMemory = hasSpillMemory || takeMemory.test(SPILL_MEMORY);
        int block = hasSpillMemory && freeBlocks.isEmpty() ? file.grow() : -1;
        if (block >= 0) {
            freeBlocks.add(block);
        }
        return !freeBlocks.isEmpty();
    }

    /** Runs on a spill thread, and holds no lock while it waits for the disk. */
    private void work() {
        for (int step = 0; step < STEPS_PER_TURN; step++) {
            Runnable next = nextWork();
            if (next == null) {
                takeWake().run();
                return;
            }
            next.run();
        }
        takeWake().run();
        area.threads.execute(this::work);
    }

    private synchronized @Nullable Runnable nextWork() {
        if (wantsRead()) {
            int block = onDisk.getFirst();
            return () -> loaded(file.read(block));
        }
        if (wantsWrite()) {
            ByteBuffer piece = newest.getFirst();
            ByteBuffer view = piece.duplicate().flip();
            int block = freeBlocks.getFirst();
            return () -> written(piece, file.write(block, view));
        }
        working = false;
        if (closed) {
            area.threads.execute(file::close);
        }
        return null;
    }

    private synchronized void loaded(@Nullable ByteBuffer piece) {
        if (piece == null) {
            broken = true;
        } else if (!closed) {
            loaded.addLast(piece);
            freeBlocks.addLast(onDisk.removeFirst());
        }
    }

    @SuppressWarnings("ReferenceEquality") // The reader may have taken this very piece meanwhile.
    private synchronized void written(ByteBuffer piece, boolean succeeded) {
        writeFailed = !succeeded;
        if (succeeded && newest.peekFirst() == piece) {
            newest.removeFirst();
            newestSize -= PIECE;
            onDisk.addLast(freeBlocks.removeFirst());
        }
    }

    private synchronized Runnable takeWake() {
        boolean due = awaited && !closed;
        awaited = false;
        return due ? wake : () -> {};
    }
}
