package headgate.contract;

import static headgate.contract.harness.Http.CHUNKED;
import static headgate.contract.harness.Http.LAST_CHUNK;
import static headgate.contract.harness.Http.chunk;
import static headgate.contract.harness.Http.get;
import static headgate.contract.harness.Http.noise;
import static headgate.contract.harness.Http.request;
import static headgate.contract.harness.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import headgate.contract.harness.Contract;
import headgate.contract.harness.Exchange;
import headgate.contract.harness.GatewayProcess;
import headgate.contract.harness.Http;
import headgate.contract.harness.Message;
import headgate.contract.harness.Waiting;
import headgate.contract.harness.Wire;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

/** Buffered bodies on a disk that fails. */
class SpillTest extends Contract {
    private static final String BUFFER = "pools.app.buffer: {request: 16MiB, response: 16MiB}";
    private static final String FOLDER = "spill.folder: spill";
    private static final String LARGE = noise(8_000_000);

    private Path spill;

    @BeforeEach
    void makeFolder() throws IOException {
        spill = Files.createDirectory(folder.resolve("spill")).toRealPath();
    }

    /** The limit on a file's size stands for a disk that fills in the middle of a body. */
    @Test
    void bodiesStreamWholePastAFullDiskAndAKillLeavesNoFile() throws IOException {
        save(BUFFER, FOLDER);
        try (GatewayProcess gateway = new GatewayProcess(file(), "export LC_ALL=C && ulimit -f 1024")) {
            eventually(() -> assertThat(admin.readiness()).isEqualTo(200));
            Wire slow = connectWithSmallWindow().send(get("/"));
            Exchange download = server.take();
            Waiting.spawn(() -> download.ok(LARGE));
            eventually(() -> assertThat(gateway.log()).contains("bodies stream instead", "File too large"));
            slow.response().assertOk(LARGE);

            connect().sendInBackground(request("POST", "/", CHUNKED) + chunk(LARGE));
            assertThat(Http.digest(server.take().wire().chunks(LARGE.length()))).isEqualTo(Http.digest(LARGE));

            // The upload has not ended, so its file is open.
            gateway.signal("KILL");
            gateway.awaitExit();
            assertThat(spill).isEmptyDirectory();
        }
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void aRequestThatCannotBeReadBackGetsAClearError() throws IOException {
        start(BUFFER, FOLDER, ONE_PERMIT, "spill.max: 128KiB");
        Wire first = send(get("/"));
        Exchange busy = server.take();
        List<Message> seen = new CopyOnWriteArrayList<>();
        server.answer(exchange -> seen.add(exchange.request()));
        // It joins the queue once spill.max is reached, so nothing more is written.
        Wire client = connect().sendInBackground(request("POST", "/", CHUNKED) + chunk(noise(300_000)) + LAST_CHUNK);
        awaitQueued(1);
        try (FileChannel file = openSpillFile()) {
            file.truncate(0);
        }

        busy.finish(Http.status(204, "Connection: close"));
        assertThat(first.response().status()).isEqualTo(204);
        client.response().assertOwn(500, "spill-failed");
        eventually(() -> assertThat(server.openConnections()).isZero());
        assertThat(seen).noneMatch(Message::whole);
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void aResponseThatCannotBeReadBackDoesNotLookWhole() throws IOException {
        start(BUFFER, FOLDER);
        Wire client = connectWithSmallWindow().send(get("/"));
        server.take().finish(Http.status(200, CHUNKED) + chunk(LARGE) + LAST_CHUNK);
        awaitInFlight(0);

        try (FileChannel file = openSpillFile()) {
            file.truncate(0);
            CompletableFuture<Message> response = Waiting.inBackground(client::response);
            eventually(() -> {
                // A last write may make the file long again.
                file.truncate(0);
                assertThat(response).isDone();
            });
            response.join().assertCut();
        }
    }

    /** The file has no name in its folder, so it is reached by this JVM's descriptor for it. */
    private FileChannel openSpillFile() throws IOException {
        assertThat(spill).isEmptyDirectory();
        try (Stream<Path> descriptors = Files.list(Path.of("/proc/self/fd"))) {
            return FileChannel.open(
                    descriptors.filter(this::isSpillFile).findFirst().orElseThrow(), StandardOpenOption.WRITE);
        }
    }

    private boolean isSpillFile(Path descriptor) {
        try {
            return spill.equals(Files.readSymbolicLink(descriptor).getParent());
        } catch (IOException closedMeanwhile) {
            return false;
        }
    }
}
