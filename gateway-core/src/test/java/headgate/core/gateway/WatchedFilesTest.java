package headgate.core.gateway;

import static org.assertj.core.api.Assertions.assertThat;

import headgate.core.call.Rig;
import headgate.core.config.yaml.ConfigFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class WatchedFilesTest {
    @TempDir
    Path folder;

    private static WatchedFiles watching(Path file) throws Exception {
        WatchedFiles files = new WatchedFiles(file, ConfigFile.parse(Rig.pool("")));
        files.markRead();
        assertThat(Stream.generate(files::settledAfterChange).limit(5)).containsOnly(false);
        return files;
    }

    @Test
    void fileThatIsStillGrowingIsLeftAlone() throws Exception {
        Path file = Files.writeString(folder.resolve("a.yaml"), "a");
        WatchedFiles files = watching(file);
        for (int i = 0; i < 5; i++) {
            Files.writeString(file, "more", StandardOpenOption.APPEND);
            assertThat(Stream.generate(files::settledAfterChange).limit(2)).containsOnly(false);
        }
        assertThat(files.settledAfterChange()).isTrue();
    }

    @Test
    void swapOfALinkToTheFolderIsSeenThoughSizeAndTimeAreEqual() throws Exception {
        Path old = Files.writeString(Files.createDirectory(folder.resolve("1")).resolve("a.yaml"), "a");
        Path next = Files.writeString(Files.createDirectory(folder.resolve("2")).resolve("a.yaml"), "b");
        Files.setLastModifiedTime(next, Files.getLastModifiedTime(old));
        Path data = Files.createSymbolicLink(folder.resolve("..data"), Path.of("1"));
        WatchedFiles files = watching(Files.createSymbolicLink(folder.resolve("a.yaml"), Path.of("..data/a.yaml")));
        Files.move(Files.createSymbolicLink(folder.resolve("new"), Path.of("2")), data, StandardCopyOption.ATOMIC_MOVE);
        assertThat(Stream.generate(files::settledAfterChange).limit(3)).containsExactly(false, false, true);
    }
}
