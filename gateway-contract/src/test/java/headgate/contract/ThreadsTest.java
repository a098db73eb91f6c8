package headgate.contract;

import static headgate.contract.harness.Http.get;
import static headgate.contract.harness.Http.noise;
import static headgate.contract.harness.Http.post;
import static headgate.contract.harness.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import headgate.contract.harness.Contract;
import headgate.contract.harness.Exchange;
import headgate.contract.harness.Wire;
import headgate.core.config.EngineKind;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The {@code threads:} key, which bounds the loom engine and which the reactive engine accepts and ignores. */
class ThreadsTest extends Contract {
    private static final String PLATFORM = "threads: {kind: platform, core: 2, max: 2, queue: 1}";

    @Test
    void requestPastThePlatformThreadsAndTheirQueue() {
        start(PLATFORM);
        List<Wire> running = List.of(send(get("/")), send(get("/")));
        List<Exchange> held = List.of(server.take(), server.take());
        server.answerWith("served");
        List<Wire> more = List.of(send(get("/")), send(get("/")));
        eventually(() -> assertThat(more).anyMatch(Wire::hasInput));
        assertThat(admin.readiness()).isEqualTo(200);

        held.forEach(exchange -> exchange.ok("served"));
        running.forEach(client -> client.response().assertOk("served"));
        assertThat(more.stream().map(client -> client.response().reason()))
                .containsExactlyInAnyOrder("", engine == EngineKind.LOOM ? "threads-exhausted" : "");
    }

    @Test
    void uploadsNeedNoThreadBeyondTheirOwn() {
        start(PLATFORM);
        String body = noise(500_000);
        List<Wire> clients = Stream.generate(() -> connect().sendInBackground(post("/", body)))
                .limit(2)
                .toList();
        for (Exchange exchange : List.of(server.take(), server.take())) {
            exchange.ok("stored").request().assertBody(body);
        }
        clients.forEach(client -> client.response().assertOk("stored"));
    }
}
