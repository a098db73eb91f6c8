package headgate.core.body;

import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * A stage between a body's sender and its receiver. An engine puts pieces in while there is room, and takes pieces out
 * as the receiver wants them. Nothing here waits. The call closes it.
 */
public interface BodyPipe {
    /** The largest piece that comes out. */
    int PIECE = 16 * 1024;

    /**
     * Sets what runs, on another thread, when a {@link #hasRoom} or {@link #poll} that gave nothing is worth repeating.
     */
    void onProgress(Runnable wake);

    boolean hasRoom();

    /** True if there will be no room until pieces are taken out. */
    boolean isFull();

    /** Takes a copy of all that remains of the piece. */
    void add(ByteBuffer piece);

    /** No more will be added. Safe to repeat. */
    void end();

    /** The next piece, which is the caller's to keep. Null if none is ready. */
    @Nullable
    ByteBuffer poll();

    /** True once the body has ended and its last piece has been taken. */
    boolean isExhausted();

    /** True if bytes are lost, so that the call must fail. */
    boolean isBroken();

    void close();
}
