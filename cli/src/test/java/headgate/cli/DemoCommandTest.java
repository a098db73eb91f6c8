package headgate.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The demo's first seconds, in a process of its own. {@link DemoStoryTest} has the rest of the story. */
class DemoCommandTest {
    /** A row of the table in which ok/s is above 0. */
    private static final String SERVED = "\\d:\\d\\d +(none|gradient) +\\d+ +[1-9]";

    @Test
    void withStreamsItServesTokensAndLeavesNothingBehind(@TempDir Path folder) throws Exception {
        Path temporary = Files.createDirectory(folder.resolve("tmp"));
        try (Shell shell = new Shell(folder)) {
            shell.environment.put("CLASSPATH", System.getProperty("java.class.path"));
            Shell.Running demo = shell.start(
                    Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                    "-XX:TieredStopAtLevel=1",
                    "-Djava.io.tmpdir=" + temporary,
                    Main.class.getName(),
                    "demo",
                    "--streams",
                    "--listen=127.0.0.1:0",
                    "--admin=127.0.0.1:0");
            await().atMost(Duration.ofSeconds(Long.getLong("patience", 60)))
                    .untilAsserted(
                            () -> assertThat(Files.readString(demo.out())).containsPattern(SERVED));
            assertThat(temporary).isNotEmptyDirectory();
            demo.process().destroy();

            Shell.Ended ended = demo.end();
            assertThat(ended.status()).as(ended.err()).isZero();
            assertThat(ended.out()).contains("language model with 40 slots", "streaming");
            assertThat(temporary).isEmptyDirectory();
        }
    }
}
