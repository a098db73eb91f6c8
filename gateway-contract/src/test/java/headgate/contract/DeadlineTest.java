package headgate.contract;

import static headgate.contract.harness.Http.CHUNKED;
import static headgate.contract.harness.Http.chunk;
import static headgate.contract.harness.Http.get;
import static headgate.contract.harness.Http.length;
import static headgate.contract.harness.Http.request;
import static headgate.contract.harness.Waiting.eventually;
import static headgate.contract.harness.Waiting.pause;
import static org.assertj.core.api.Assertions.assertThat;

import headgate.contract.harness.Contract;
import headgate.contract.harness.Exchange;
import headgate.contract.harness.Http;
import headgate.contract.harness.Wire;
import java.time.Duration;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

/** A client's {@code deadline-header} shortens every wait, and is held against nobody. */
class DeadlineTest extends Contract {
    private static final String HEADER = "deadline-header: X-Timeout-Ms";
    private static final String CANCEL = "pools.app.on-client-disconnect: cancel";
    private static final String SHORT = "X-Timeout-Ms: 700";

    @Test
    void serverGetsTheTimeThatIsLeft() {
        start(HEADER, ONE_PERMIT);
        send(get("/first"));
        Exchange holder = server.take();
        Wire client = enqueue(get("/second", "X-Timeout-Ms: 600000"));
        pause(Duration.ofMillis(100));
        holder.ok("first");

        Exchange second = server.take("/second").ok("second");
        assertThat(Long.parseLong(second.head().value("X-Timeout-Ms"))).isBetween(500_000L, 599_900L);
        client.response().assertOk("second");
    }

    @TestFactory
    Stream<DynamicTest> malformedValueIsIgnored() {
        start(HEADER);
        return each(
                value -> assertThat(forwarded(get("/", "X-Timeout-Ms: " + value))
                                .head()
                                .value("X-Timeout-Ms"))
                        .isEqualTo(value),
                "soon",
                "-5",
                "0.5",
                "99999999999999999999999");
    }

    @Test
    void requestWithNoTimeLeftIsNotForwarded() {
        start(HEADER);
        fetch(get("/", "X-Timeout-Ms: 0")).assertOwn(504, "deadline-exceeded");
        assertThat(server.requests()).isZero();
    }

    @Test
    void deadlineEndsTheWaitForAPermit() {
        start(HEADER, ONE_PERMIT);
        send(get("/first"));
        Exchange holder = server.take();
        fetch(get("/late", "X-Timeout-Ms: 100")).assertOwn(504, "deadline-exceeded");
        awaitQueued(0);

        holder.ok("first");
        assertThat(forwarded(get("/next")).head().target()).isEqualTo("/next");
    }

    @Test
    void deadlineEndsTheWaitForABody() {
        start(HEADER);
        fetch(request("POST", "/", "X-Timeout-Ms: 100", length(10)) + "half").assertOwn(504, "deadline-exceeded");
        assertThat(server.requests()).isZero();
    }

    @Test
    void serverThatIsStillWorkingKeepsItsPermit() {
        start(HEADER, ONE_PERMIT);
        forwarded(get("/warm"));
        Wire client = send(get("/slow", SHORT));
        Exchange work = server.take("/slow");
        client.response().assertOwn(504, "deadline-exceeded");

        client.send(get("/next"));
        awaitQueued(1);
        work.send(Http.ok("late"));
        server.take("/next").ok("next");
        client.response().assertOk("next");
    }

    @Test
    void keptPermitReturnsWhenTheServerFails() {
        start(HEADER);
        forwarded(get("/warm"));
        Wire client = send(get("/slow", SHORT));
        Exchange work = server.take("/slow");
        client.response().assertOwn(504, "deadline-exceeded");
        client.close();
        assertThat(limit().inFlight()).isEqualTo(1);

        work.wire().reset();
        awaitNoCalls();
        assertThat(server.requests()).isEqualTo(2);
    }

    @Test
    void cancelClosesTheServersConnectionAndBlamesNobody() {
        start(
                HEADER,
                CANCEL,
                "pools.app.eject.after-failures: 1",
                serversAre(server, newServer().answerWith("other")));
        Wire client = connect();
        server.answer(exchange -> exchange.wire().assertEnds());
        eventually(() -> client.fetch(get("/", SHORT)).assertOwn(504, "deadline-exceeded"));
        eventually(() -> assertThat(server.openConnections()).isZero());
        assertThat(stateOf(server).ejected()).isFalse();
    }

    @Test
    void deadlineCutsAResponseThatIsStillComing() {
        start(HEADER);
        forwarded(get("/warm"));
        Wire client = send(get("/", SHORT));
        Exchange exchange = server.take().send(Http.status(200, CHUNKED) + chunk("part"));
        client.response().assertCut();
        exchange.wire().assertEnds();
    }
}
