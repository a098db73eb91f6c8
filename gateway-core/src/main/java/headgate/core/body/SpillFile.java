package headgate.core.body;

import static headgate.core.body.BodyPipe.PIECE;

import headgate.core.config.Config;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One body's file, in numbered blocks of one piece each. Only {@link #grow} may be called off the spill threads. */
final class SpillFile {
    private final SpillArea area;
    private final Config.Spill config;
    private @Nullable FileChannel channel;
    private int blocks;

    SpillFile(SpillArea area, Config.Spill config) {
        this.area = area;
        this.config = config;
    }

    /** The number of a new block, or -1 if {@code spill.max} has no room for one. */
    int grow() {
        return area.tryTake(PIECE, config.max()) ? blocks++ : -1;
    }

    boolean isUsed() {
        return blocks > 0;
    }

    /** Returns false if the disk did not take it. */
    boolean write(int block, ByteBuffer piece) {
        try {
            if (channel == null) {
                channel = area.files.open(config.folder());
            }
            while (piece.hasRemaining()) {
                channel.write(piece, (long) block * PIECE + piece.position());
            }
            return true;
        } catch (IOException e) {
            area.warn("Cannot write in " + config.folder() + ", so bodies stream instead: " + e);
            return false;
        }
    }

    /** Returns null if the disk did not give it back. */
    @Nullable
    ByteBuffer read(int block) {
        ByteBuffer piece = ByteBuffer.allocate(PIECE);
        try {
            while (piece.hasRemaining()) {
                if (Objects.requireNonNull(channel).read(piece, (long) block * PIECE + piece.position()) < 0) {
                    throw new EOFException("the file has shrunk");
                }
            }
            return piece.flip();
        } catch (IOException e) {
            area.warn("Cannot read a body back from " + config.folder() + ", so its request failed: " + e);
            return null;
        }
    }

    void close() {
        try (FileChannel _ = channel) {
            area.giveBack((long) blocks * PIECE);
        } catch (IOException _) {
            // Its bytes are no longer wanted.
        }
    }
}
