package headgate.contract;

import static headgate.contract.harness.Http.get;
import static headgate.contract.harness.Http.noise;
import static headgate.contract.harness.Http.post;
import static headgate.contract.harness.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import headgate.contract.harness.Contract;
import headgate.contract.harness.Exchange;
import headgate.contract.harness.Server;
import headgate.contract.harness.Wire;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A pool's {@code per-server}. */
class PerServerTest extends Contract {
    private static final String ONE_EACH = "pools.app.limit.per-server: 1";

    private Server other;
    private Wire holder;
    private Exchange held;

    @BeforeEach
    void startAnother() {
        other = newServer();
    }

    @Test
    void aWaiterGoesToTheServerThatHasRoom() {
        start(serversAre(server, other), "pools.app.balance: round-robin", "pools.app.limit.per-server: 2");
        assertThat(limit().limit()).isEqualTo(4);
        List<Wire> admitted = Stream.generate(() -> send(get("/"))).limit(4).toList();
        List<Exchange> busy = List.of(server.take(), server.take(), other.take());
        Exchange last = other.take();
        Wire fifth = enqueue(get("/fifth"));
        Wire sixth = enqueue(get("/sixth"));

        last.ok("done");
        other.take("/fifth").ok("fifth");
        other.take("/sixth").ok("sixth");
        fifth.response().assertOk("fifth");
        sixth.response().assertOk("sixth");
        assertThat(server.requests()).isEqualTo(2);

        busy.forEach(exchange -> exchange.ok("done"));
        admitted.forEach(client -> client.response().assertOk("done"));
    }

    /** The small body is read ahead, and the large one streams. */
    @ParameterizedTest
    @ValueSource(ints = {10, 500_000})
    void aRetryWaitsForASlotWithItsBody(int size) {
        fillTheServerThenAddTheOther("5m");
        other.close();
        String body = noise(size);
        Wire client = connect().sendInBackground(post("/retried", body));
        awaitRetry();

        finishTheHolder();
        server.take("/retried").ok("stored").request().assertBody(body);
        client.response().assertOk("stored");
    }

    @Test
    void aRetryThatGetsNoSlotInTimeIsRefused() {
        fillTheServerThenAddTheOther("100ms");
        Wire client = send(get("/retried"));
        other.take().wire().close();

        client.response().assertOwn(503, "queue-timeout");
        finishTheHolder();
    }

    @Test
    void aRetryWhoseClientLeavesTakesNoSlot() {
        fillTheServerThenAddTheOther("5m");
        Wire client = send(get("/left"));
        other.take().wire().close();
        awaitRetry();
        client.reset();
        awaitInFlight(1);

        finishTheHolder();
        reload(ONE_EACH);
        assertThat(forwarded(get("/next")).head().target()).isEqualTo("/next");
    }

    private void fillTheServerThenAddTheOther(String queueTimeout) {
        start(ONE_EACH);
        holder = send(get("/held"));
        held = server.take();
        reload(ONE_EACH, serversAre(server, other), "pools.app.limit.queue.timeout: " + queueTimeout);
    }

    private void awaitRetry() {
        eventually(() -> assertThat(pool().retries()).isOne());
    }

    private void finishTheHolder() {
        assertThat(server.requests()).as("requests at the full server").isOne();
        held.ok("held");
        holder.response().assertOk("held");
    }
}
