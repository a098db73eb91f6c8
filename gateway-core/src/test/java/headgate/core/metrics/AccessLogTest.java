package headgate.core.metrics;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import headgate.core.config.Config;
import headgate.core.config.ConfigException;
import headgate.core.http.Reason;
import headgate.core.observe.CallRecord;
import java.io.BufferedReader;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

class AccessLogTest {
    private static final Duration PATIENCE = Duration.ofMinutes(1);

    private final AccessLog log = new AccessLog();

    @AfterEach
    void close() {
        log.close();
    }

    private String lineFor(String route, CallRecord call) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        log.redirect(out);
        log.add(route, route, call);
        await().atMost(PATIENCE).until(() -> out.size() > 0);
        return out.toString(ISO_8859_1);
    }

    @Test
    void writesEveryField() {
        assertThat(lineFor("shop", Samples.served("/a?b", 200, 12_345_678)))
                .containsPattern("^\\{\"time\":\"\\d{4}-\\d\\d-\\d\\dT[\\d:]{8}\\.\\d{3}Z\",")
                .endsWith("""
                        "request_id":"id-1","client":"10.0.0.9","method":"GET","host":"shop.test","target":"/a?b",\
                        "protocol":"HTTP/1.1","status":200,"reason":null,"complete":true,"route":"shop","pool":"shop",\
                        "server":"http://10.0.0.1:80","attempts":1,"request_bytes":3,"response_bytes":5,\
                        "queue_ms":0.0,"server_ms":12.345,"duration_ms":12.595,\
                        "key":null,"priority":"normal","refused_by":null,"would_refuse":false,"trace_id":null}
                        """);
        assertThat(lineFor("", Samples.refused(Reason.NO_ROUTE, 0)))
                .contains("\"reason\":\"no-route\"", "\"route\":null", "\"server\":null", "\"server_ms\":null");
        assertThat(lineFor("shop", Samples.refused(Reason.QUEUE_FULL, 0)))
                .contains("\"key\":\"acme\",\"priority\":\"low\",\"refused_by\":\"pool\"", "\"grpc_status\":14");
    }

    @Test
    void aClientsTextStaysOneBoundedString() {
        assertThat(lineFor("shop", Samples.served("/\"}\n\u001b\u009b\\", 200, 1)))
                .hasLineCount(1)
                .contains("\"target\":\"/\\\"}\\n\\u001B\\u009B\\\\\",");
        assertThat(lineFor("shop", Samples.served("x".repeat(30_000), 200, 1)))
                .contains("\"" + "x".repeat(AccessLine.MAX_TARGET) + "...\"");
    }

    @Test
    void aStuckDestinationCostsLinesAndNoRequest() {
        CompletableFuture<Void> entered = new CompletableFuture<>();
        CompletableFuture<Void> unstuck = new CompletableFuture<>();
        log.redirect(new OutputStream() {
            @Override
            public void write(int b) {}

            @Override
            public void write(byte[] bytes, int offset, int length) {
                entered.complete(null);
                unstuck.join();
            }
        });
        CallRecord call = Samples.served("/", 200, 1);
        log.add("r", "p", call);
        assertThat(entered).succeedsWithin(PATIENCE);
        for (int i = 0; i < AccessLog.MAX_WAITING + 7; i++) {
            log.add("r", "p", call);
        }
        assertThat(log.dropped()).isEqualTo(7);
        unstuck.complete(null);
    }

    @Test
    void aFailedWriteIsCountedAndSurvived() throws IOException {
        OutputStream broken = OutputStream.nullOutputStream();
        broken.close();
        log.redirect(broken);
        log.add("r", "p", Samples.served("/", 200, 1));
        await().atMost(PATIENCE).until(() -> log.dropped() == 1);
        assertThat(lineFor("r", Samples.served("/after", 200, 1))).contains("/after");
    }

    @Test
    void openingAgainLetsARotatedFileGo(@TempDir Path directory) throws Exception {
        Path file = Files.writeString(directory.resolve("access.log"), "earlier\n");
        log.redirect(AccessLog.open(new Config.AccessLog.File(file)));
        log.add("r", "p", Samples.served("/before", 200, 1));
        Path rotated = Files.move(file, directory.resolve("access.log.1"));
        log.redirect(AccessLog.open(new Config.AccessLog.File(file)));
        log.add("r", "p", Samples.served("/after", 200, 1));
        await().atMost(PATIENCE).until(() -> Files.size(file) > 0);
        assertThat(rotated)
                .content()
                .startsWith("earlier\n")
                .contains("/before")
                .hasLineCount(2);
        assertThat(file).content().contains("/after").hasLineCount(1);
    }

    @Test
    void aPathThatCannotBeWrittenIsNamed(@TempDir Path directory) {
        assertThatThrownBy(() -> AccessLog.open(new Config.AccessLog.File(directory.resolve("none/access.log"))))
                .isInstanceOf(ConfigException.class)
                .hasMessageContainingAll("access-log", "none/access.log");
    }

    @Test
    @Timeout(60)
    void aNamedPipeIsOpenedWithoutWaitingForItsReader(@TempDir Path folder) throws Exception {
        Path pipe = folder.resolve("pipe");
        assertThat(new ProcessBuilder("mkfifo", pipe.toString()).start().waitFor())
                .isZero();
        try (AccessLog piped = new AccessLog()) {
            piped.redirect(AccessLog.open(new Config.AccessLog.File(pipe)));
            piped.add("r", "p", Samples.served("/piped", 200, 1));
            try (BufferedReader reader = Files.newBufferedReader(pipe)) {
                assertThat(reader.readLine()).contains("/piped");
            }
        }
    }
}
