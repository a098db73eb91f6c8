package headgate.contract;

import static headgate.contract.harness.Http.get;
import static headgate.contract.harness.Http.length;
import static headgate.contract.harness.Http.noise;
import static headgate.contract.harness.Http.request;
import static headgate.contract.harness.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import headgate.contract.harness.Contract;
import headgate.contract.harness.Exchange;
import headgate.contract.harness.Http;
import headgate.contract.harness.Waiting;
import headgate.contract.harness.Wire;
import headgate.limits.LimiterStatus;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

/** Who gets a permit, in what order, and for how long. */
class LimitTest extends Contract {
    private static final String TIERS = """
            routes: [{path: /critical, pool: app, priority: critical}, {path: /high, pool: app, priority: high},
                     {path: /low, pool: app, priority: low}, {path: /, pool: app}]""";
    private static final String REPORTS = """
            routes: [{path: /reports, pool: app, limit: {policy: bulkhead, max-concurrent: 1}},
                     {path: /, pool: app}]""";

    @TestFactory
    Stream<DynamicTest> everyPolicyKeepsToMaxConcurrent() {
        start();
        return each(
                policy -> {
                    reload("pools.app.limit: {policy: " + policy + ", max-concurrent: 3, initial-concurrent: 3,"
                            + " queue: {size: 0}}");
                    List<Wire> admitted =
                            Stream.generate(() -> send(get("/"))).limit(3).toList();
                    List<Exchange> held = Stream.generate(server::take).limit(3).toList();
                    fetch(get("/")).assertOwn(503, "limit-reached");
                    held.forEach(exchange -> exchange.ok("ok"));
                    admitted.forEach(client -> client.response().assertOk("ok"));
                    awaitInFlight(0);
                },
                "bulkhead",
                "semaphore",
                "gradient");
    }

    @Test
    void observeRefusesNothingAndCounts() {
        start(ONE_PERMIT, "pools.app.limit.mode: observe");
        List<Wire> clients = Stream.generate(() -> send(get("/"))).limit(4).toList();
        Stream.generate(server::take).limit(4).toList().forEach(exchange -> exchange.ok("ok"));
        clients.forEach(client -> client.response().assertOk("ok"));
        assertThat(limit().refused()).isZero();
        assertThat(limit().wouldRefuse()).isPositive();
    }

    @Test
    void waitersGoByPriorityThenByAge() {
        start(ONE_PERMIT, TIERS);
        assertThat(orderOfService(get("/low"), get("/1"), get("/high"), get("/2"), get("/critical"), get("/3")))
                .containsExactly("/critical", "/high", "/1", "/2", "/3", "/low");
    }

    @Test
    void trustedPriorityHeaderLowersAndNeverRaises() {
        start(ONE_PERMIT, TIERS, "priority-header: X-Priority", "trusted-proxies: [127.0.0.1/32]");
        assertThat(orderOfService(
                        get("/high/lowered", "X-Priority: low"), get("/plain"), get("/raised", "X-Priority: critical")))
                .containsExactly("/plain", "/raised", "/high/lowered");
    }

    @Test
    void untrustedPriorityHeaderIsIgnored() {
        start(ONE_PERMIT, TIERS, "priority-header: X-Priority");
        assertThat(orderOfService(get("/plain"), get("/high", "X-Priority: low")))
                .containsExactly("/high", "/plain");
    }

    @Test
    void quietTenantDoesNotWaitBehindANoisyOne() {
        start(ONE_PERMIT, "pools.app.limit.fair-by: {header: X-Tenant}");
        String noisy = get("/noisy", "X-Tenant: noisy");
        assertThat(orderOfService(noisy, noisy, noisy, noisy, get("/quiet", "x-tenant: quiet"))
                        .subList(0, 2))
                .contains("/quiet");
    }

    @Test
    void clientsBehindATrustedProxyAreToldApart() {
        start(ONE_PERMIT, "pools.app.limit.fair-by: client-ip", "trusted-proxies: [127.0.0.1/32]");
        String noisy = get("/noisy", "X-Forwarded-For: 127.0.1.1");
        assertThat(orderOfService(noisy, noisy, noisy, noisy, get("/quiet", "X-Forwarded-For: 127.0.1.2"))
                        .subList(0, 2))
                .contains("/quiet");
    }

    @Test
    void fullRouteLeavesTheRestOfItsPoolFree() {
        start(REPORTS);
        Wire first = send(get("/reports/1"));
        Exchange report = server.take();
        fetch(get("/reports/2")).assertOwn(503, "limit-reached");
        forwarded(get("/other"));
        report.ok("report");
        first.response().assertOk("report");
    }

    @Test
    void routePermitIsHeldWhileWaitingForThePoolAndReturnedWhenThatRefuses() {
        start(REPORTS, ONE_PERMIT, "pools.app.limit.queue.size: 1");
        Wire first = send(get("/other"));
        Exchange holder = server.take();
        Wire waiter = enqueue(get("/reports"));
        assertThat(routeLimit().inFlight()).isEqualTo(1);
        waiter.close();
        eventually(() -> assertThat(routeLimit().inFlight()).isZero());
        awaitQueued(0);

        Wire second = enqueue(get("/other"));
        fetch(get("/reports")).assertOwn(503, "queue-full");
        eventually(() -> assertThat(routeLimit().inFlight()).isZero());
        holder.ok("first");
        server.take().ok("second");
        first.response().assertOk("first");
        second.response().assertOk("second");
    }

    @Test
    void smallBodyIsReadBeforeItTakesAPermit() {
        start(ONE_PERMIT);
        String body = noise(65_536);
        Wire slow = send(request("POST", "/slow", length(body.length())) + body.substring(0, 65_535));
        eventually(() -> assertThat(status().calls()).isEqualTo(1));
        assertThat(forwarded(get("/quick")).head().target()).isEqualTo("/quick");

        slow.send(body.substring(65_535));
        server.take("/slow").ok("stored").request().assertBody(body);
        slow.response().assertOk("stored");
    }

    @Test
    void smallResponseFreesItsPermitThoughTheClientReadsNothing() {
        start(ONE_PERMIT);
        String response = Http.ok(noise(65_536));
        server.answer(exchange -> exchange.finish(response));
        int requests = 1000;
        Wire deaf = connectWithSmallWindow().sendInBackground(get("/").repeat(requests));
        assertThat(Waiting.standstill(server::requests, requests)).isLessThan(requests);

        fetch(get("/")).assertOk(noise(65_536));
        deaf.reset();
    }

    @Test
    void largeResponseHoldsItsPermitUntilTheServerHasFinished() {
        start(ONE_PERMIT);
        Wire client = send(get("/"));
        Exchange exchange = server.take().send(Http.status(200, length(70_001)) + noise(70_000));
        client.head();
        client.read(70_000);
        assertThat(limit().inFlight()).isEqualTo(1);
        exchange.finish("!");
        assertThat(client.read(1)).isEqualTo("!");
    }

    /** Queues these requests behind one that holds the only permit, and gives the targets as the server gets them. */
    private List<String> orderOfService(String... requests) {
        List<Wire> clients = new ArrayList<>(List.of(send(get("/holder"))));
        Exchange holder = server.take();
        Stream.of(requests).map(this::enqueue).forEachOrdered(clients::add);
        holder.ok("ok");
        List<String> order = Stream.generate(() -> server.take().ok("ok").head().target())
                .limit(requests.length)
                .toList();
        clients.forEach(client -> client.response().assertOk("ok"));
        return order;
    }

    private LimiterStatus routeLimit() {
        return status().routes().getFirst().limit();
    }
}
