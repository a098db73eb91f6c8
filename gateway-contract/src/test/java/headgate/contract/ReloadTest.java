package headgate.contract;

import static headgate.contract.harness.Http.CHUNKED;
import static headgate.contract.harness.Http.LAST_CHUNK;
import static headgate.contract.harness.Http.chunk;
import static headgate.contract.harness.Http.get;
import static headgate.contract.harness.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import headgate.contract.harness.Contract;
import headgate.contract.harness.Exchange;
import headgate.contract.harness.Head;
import headgate.contract.harness.Http;
import headgate.contract.harness.Message;
import headgate.contract.harness.Ports;
import headgate.contract.harness.Server;
import headgate.contract.harness.Tunnel;
import headgate.contract.harness.Waiting;
import headgate.contract.harness.Wire;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

class ReloadTest extends Contract {
    @Test
    void everyWayOfSavingTheFileReloads() throws IOException {
        start();
        Files.writeString(file(), yaml(limitOf(11)));
        awaitLimit(11);

        save(limitOf(12));
        awaitLimit(12);

        Files.move(file(), folder.resolve("headgate.yaml~"));
        Files.writeString(file(), yaml(limitOf(13)));
        awaitLimit(13);
    }

    /** How Kubernetes updates a mounted ConfigMap. */
    @Test
    void swappingALinkAboveTheFileReloads() throws IOException {
        publish(21);
        startFrom(Files.createSymbolicLink(file(), Path.of("..data/headgate.yaml")));
        for (int limit = 22; limit <= 23; limit++) {
            publish(limit);
            awaitLimit(limit);
        }
    }

    @Test
    void postReloadsAtOnceOrGivesTheErrors() {
        start();
        save(limitOf(31));
        assertThat(admin.ask("POST", "/reload").status()).isEqualTo(200);
        assertThat(admin.limit("limit")).isEqualTo(31);

        save("pools.app.balance: at-random");
        Message refusal = admin.ask("POST", "/reload");
        assertThat(refusal.status()).isEqualTo(400);
        assertThat(refusal.body()).contains("at-random");
        assertThat(admin.limit("limit")).isEqualTo(31);
    }

    @TestFactory
    Stream<DynamicTest> badFileChangesNothingAndShows() {
        start(limitOf(41));
        server.answerWith("served");
        return each(
                bad -> {
                    long generation = status().generation();
                    replace(file(), bad);
                    assertThat(admin.ask("POST", "/reload").status()).isEqualTo(400);
                    assertThat(status().configError()).isNotBlank();
                    assertThat(status().generation()).isEqualTo(generation);
                    assertThat(limit().limit()).isEqualTo(41);
                    fetch(get("/")).assertOk("served");

                    reload(limitOf(41));
                    assertThat(status().configError()).isNull();
                },
                "",
                "pools:\n  app:\n    servers: [http://127.0.",
                yaml(limitOf(42), "routes: [{path: /, pool: missing}]"),
                yaml(limitOf(43), "access-log: headgate.yaml/not-a-folder.log"));
    }

    @Test
    void keyThatNeedsARestartSaysSo() {
        start();
        save("listen: 127.0.0.1:" + Ports.free(), limitOf(51));
        assertThat(admin.ask("POST", "/reload").body()).contains("listen", "restart");
        assertThat(limit().limit()).isEqualTo(1000);
        forwarded(get("/"));
    }

    @Test
    void serverNeverSeesMoreThanTheLimitWhilePoliciesChange() {
        AtomicInteger inside = new AtomicInteger();
        AtomicInteger peak = new AtomicInteger();
        server.answer(exchange -> {
            peak.accumulateAndGet(inside.incrementAndGet(), Math::max);
            Waiting.pause(Duration.ofMillis(2));
            inside.decrementAndGet();
            exchange.ok("served");
        });
        start(limitOf(3));
        AtomicBoolean reloading = new AtomicBoolean(true);
        var clients = Stream.generate(() -> Waiting.inBackground(() -> {
                    Wire client = connect();
                    while (reloading.get()) {
                        client.fetch(get("/")).assertOk("served");
                    }
                    return client;
                }))
                .limit(12)
                .toList();
        for (int turn = 0; turn < 20; turn++) {
            int before = server.requests();
            reload(
                    limitOf(2 + turn % 2),
                    "pools.app.limit.queue.size: 20",
                    "pools.app.limit.policy: " + (turn % 3 == 0 ? "bulkhead" : "semaphore"));
            eventually(() -> assertThat(server.requests()).isGreaterThan(before + 5));
        }
        reloading.set(false);
        clients.forEach(client -> assertThat(client).succeedsWithin(Waiting.PATIENCE));
        assertThat(peak.get()).isBetween(2, 3);
    }

    @Test
    void streamsTunnelsAndRequestsOutliveTheirServer() {
        start();
        Tunnel tunnel = Tunnel.open(connect(), server);
        Wire listener = send(get("/events"));
        Exchange events = server.take().send(Http.status(200, "Content-Type: text/event-stream", CHUNKED));
        Head eventsHead = listener.head();
        Wire client = send(get("/slow"));
        Exchange slow = server.take();

        reload(serversAre(newServer().answerWith("new")), "pools.app.limit.policy: gradient");
        fetch(get("/")).assertOk("new");
        tunnel.assertCarries();
        tunnel.close();
        events.finish(chunk("data: 1\n\n") + LAST_CHUNK);
        listener.body(eventsHead).assertOk("data: 1\n\n");
        slow.ok("old");
        client.response().assertOk("old");
        client.fetch(get("/")).assertOk("new");
    }

    @Test
    void requestsOfARemovedPoolFinish() {
        Server doomed = newServer();
        start(
                "pools.doomed: {servers: [" + doomed.url() + "], timeouts: {connect: 5m, response: 5m},"
                        + " limit: {policy: semaphore, max-concurrent: 1, queue: {timeout: 5m}}}",
                "routes: [{path: /doomed, pool: doomed}, {path: /, pool: app}]");
        List<Wire> clients = List.of(send(get("/doomed")), send(get("/doomed")));
        Exchange first = doomed.take();
        eventually(
                () -> assertThat(status().pools()).anyMatch(pool -> pool.limit().queued() == 1));

        reload();
        first.ok("late");
        doomed.take().ok("late");
        clients.forEach(client -> client.response().assertOk("late"));
    }

    @Test
    void waitersKeepTheirPlaceAndARaisedLimitLetsThemIn() {
        start(ONE_PERMIT);
        List<Wire> clients = new ArrayList<>(List.of(send(get("/0"))));
        Exchange first = server.take();
        Stream.of("/1", "/2").forEachOrdered(target -> clients.add(enqueue(get(target))));

        reload(limitOf(2), "pools.app.limit.policy: bulkhead", "pools.app.limit.queue.size: 10");
        Exchange second = server.take("/1");
        assertThat(limit().queued()).isEqualTo(1);
        first.ok("ok");
        server.take("/2").ok("ok");
        second.ok("ok");
        clients.forEach(client -> client.response().assertOk("ok"));
    }

    @Test
    void olderPermitsCountAgainstALoweredLimit() {
        start(limitOf(4));
        List<Wire> clients =
                new ArrayList<>(Stream.generate(() -> send(get("/"))).limit(4).toList());
        List<Exchange> old = Stream.generate(server::take).limit(4).toList();
        reload(limitOf(2), "pools.app.limit.policy: bulkhead", "pools.app.limit.queue.size: 10");
        clients.add(enqueue(get("/new")));

        old.subList(0, 2).forEach(exchange -> exchange.ok("ok"));
        awaitInFlight(2);
        assertThat(limit().queued()).isEqualTo(1);
        old.get(2).ok("ok");
        server.take("/new").ok("ok");
        old.get(3).ok("ok");
        clients.forEach(client -> client.response().assertOk("ok"));
    }

    @Test
    void routeKeepsItsPermitsByName() {
        String limited = "{name: reports, pool: app, limit: {policy: bulkhead, max-concurrent: 1}, path: ";
        start("routes: [" + limited + "/old}]");
        Wire client = send(get("/old"));
        Exchange holder = server.take();

        reload("routes: [{path: /first, pool: app}, " + limited + "/new}]");
        fetch(get("/new")).assertOwn(503, "limit-reached");
        holder.ok("old");
        client.response().assertOk("old");
    }

    private void publish(int limit) throws IOException {
        Path version = Files.createDirectory(folder.resolve("..version" + limit));
        Files.writeString(version.resolve("headgate.yaml"), yaml(limitOf(limit)));
        Path link = Files.createSymbolicLink(folder.resolve("..data_tmp"), version.getFileName());
        Files.move(link, folder.resolve("..data"), StandardCopyOption.ATOMIC_MOVE);
    }

    private void awaitLimit(int expected) {
        eventually(() -> assertThat(limit().limit()).isEqualTo(expected));
    }

    private static String limitOf(int permits) {
        return "pools.app.limit.max-concurrent: " + permits;
    }
}
