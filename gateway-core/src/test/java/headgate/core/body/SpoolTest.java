package headgate.core.body;

import static headgate.core.body.BodyPipe.PIECE;
import static org.assertj.core.api.Assertions.assertThat;

import headgate.core.config.Config;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The test runs the disk's tasks itself, so nothing is read or written unless it says so. */
class SpoolTest {
    private static final int MIB = 1 << 20;

    @TempDir
    Path folder;

    private final ArrayDeque<Runnable> diskTasks = new ArrayDeque<>();
    private final List<FileChannel> files = new ArrayList<>();
    private final SpillArea area = new SpillArea(diskTasks::add, place -> {
        files.add(SpillArea.openUnnamed(place));
        return files.getLast();
    });
    private final Random random = new Random(1);
    private final ByteArrayOutputStream added = new ByteArrayOutputStream();
    private final ByteArrayOutputStream taken = new ByteArrayOutputStream();

    @Test
    void anyOrderOfEventsKeepsTheBytesAndTheBounds() {
        for (int round = 0; round < 60; round++) {
            long capacity = random.nextInt(MIB / 2);
            long max = random.nextInt(MIB / 2);
            Spool spool = spool(folder, capacity, max);
            for (int event = 0; event < 300; event++) {
                int kind = random.nextInt(6);
                if (kind < 3 && spool.hasRoom()) {
                    add(spool, random.nextInt(PIECE));
                } else if (kind == 3 && event > round * 3) {
                    take(spool);
                } else if (kind == 4 && !diskTasks.isEmpty()) {
                    diskTasks.remove().run();
                }
                assertThat(added.size() - taken.size()).isLessThanOrEqualTo((int) capacity + PIECE);
                assertThat(area.held()).isLessThanOrEqualTo(max);
            }
            assertComesOutWhole(spool);
        }
        assertThat(files).hasSizeGreaterThan(20).noneMatch(FileChannel::isOpen);
    }

    @Test
    void aSmallBodyNeverTouchesTheDisk() {
        Spool spool = spool(folder, MIB, MIB);
        add(spool, 64 * 1024);

        assertThat(diskTasks).isEmpty();
        assertComesOutWhole(spool);
    }

    @Test
    void aSlowDiskHoldsTheSenderBackAndThenWakesIt() {
        Spool spool = spool(folder, MIB, MIB);
        List<Boolean> roomAtWake = new ArrayList<>();
        spool.onProgress(() -> roomAtWake.add(spool.hasRoom()));
        add(spool, 5 * PIECE);

        assertThat(spool.hasRoom()).isFalse();
        assertThat(spool.isFull()).isFalse();
        runDisk();
        assertThat(roomAtWake).containsExactly(true);
    }

    @Test
    void theFileHasNoNameAndItsBlocksAreUsedAgain() throws IOException {
        Spool spool = spool(folder, MIB / 4, MIB);
        for (int lap = 0; lap < 100; lap++) {
            fill(spool);
            take(spool);
        }

        assertThat(folder).isEmptyDirectory();
        assertThat(files.getFirst().size()).isEqualTo(area.held()).isBetween(MIB / 8L, MIB / 4L + PIECE);
        assertComesOutWhole(spool);
    }

    @Test
    void aFolderThatTakesNoFileLosesNothing() {
        Spool spool = spool(folder.resolve("missing"), MIB, MIB);
        fill(spool);

        assertThat(added.size()).isEqualTo(5 * PIECE);
        assertComesOutWhole(spool);
    }

    @Test
    void aDiskThatFailsIsNeverTakenForTheEnd() throws IOException {
        Spool spool = spool(folder, MIB, MIB);
        fill(spool);
        spool.end();
        files.getFirst().truncate(PIECE + 1);
        for (int tries = 0; tries < 5; tries++) {
            take(spool);
            runDisk();
        }

        assertThat(taken.size()).isEqualTo(PIECE);
        assertThat(spool.isBroken()).isTrue();
        assertThat(spool.isExhausted()).isFalse();
    }

    @Test
    void closingDuringAWriteGivesEverythingBack() {
        Spool spool = spool(folder, MIB, MIB);
        add(spool, 40 * PIECE);
        diskTasks.remove().run();
        spool.close();
        runDisk();

        assertThat(area.held()).isZero();
        assertThat(files.getFirst().isOpen()).isFalse();
    }

    private Spool spool(Path place, long capacity, long max) {
        return new Spool(area, new Config.Spill(place, max), capacity, _ -> true);
    }

    private void add(Spool spool, int length) {
        byte[] bytes = new byte[length];
        random.nextBytes(bytes);
        added.writeBytes(bytes);
        spool.add(ByteBuffer.wrap(bytes));
    }

    private void fill(Spool spool) {
        for (runDisk(); !spool.isFull(); runDisk()) {
            add(spool, PIECE);
        }
    }

    private void take(Spool spool) {
        ByteBuffer piece = spool.poll();
        if (piece != null) {
            taken.write(piece.array(), piece.arrayOffset() + piece.position(), piece.remaining());
        }
    }

    private void runDisk() {
        while (!diskTasks.isEmpty()) {
            diskTasks.remove().run();
        }
    }

    private void assertComesOutWhole(Spool spool) {
        spool.end();
        for (int tries = 0; tries < 1000 && !spool.isExhausted(); tries++) {
            take(spool);
            runDisk();
        }
        spool.close();
        runDisk();
        assertThat(ByteBuffer.wrap(taken.toByteArray())).isEqualTo(ByteBuffer.wrap(added.toByteArray()));
        assertThat(area.held()).isZero();
        added.reset();
        taken.reset();
    }
}
