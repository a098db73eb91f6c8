package headgate.contract;

import static headgate.contract.harness.Http.CHUNKED;
import static headgate.contract.harness.Http.chunk;
import static headgate.contract.harness.Http.get;
import static headgate.contract.harness.Http.length;
import static headgate.contract.harness.Http.post;
import static headgate.contract.harness.Http.request;
import static org.assertj.core.api.Assertions.assertThat;

import headgate.contract.harness.Contract;
import headgate.contract.harness.Exchange;
import headgate.contract.harness.Head;
import headgate.contract.harness.Http;
import headgate.contract.harness.Message;
import headgate.contract.harness.Server;
import headgate.contract.harness.Wire;
import org.junit.jupiter.api.Test;

class RouteRulesTest extends Contract {
    @Test
    void ownAnswersShareOneConnection() {
        start("""
                routes: [{path: /robots.txt, respond: {body: "é\\n"}}, {path: /ping, respond: {status: 204}},
                         {path: /admin, allow: 192.0.2.0/24}, {redirect: {to: 'https://new.test'}}]""");
        Wire client = connect();

        client.fetch(get("/robots.txt")).assertOk("Ã©\n");
        assertThat(client.send(request("HEAD", "/robots.txt")).head().value("Content-Length"))
                .isEqualTo("3");
        Head empty = client.fetch(get("/ping")).head();
        assertThat(empty.status()).isEqualTo(204);
        assertThat(empty.values("Content-Length")).isEmpty();
        assertThat(empty.values("Transfer-Encoding")).isEmpty();
        client.fetch(get("/admin%2Fusers", "X-Forwarded-For: 192.0.2.7")).assertOwn(403, "forbidden");
        Head moved = client.fetch(get("/a%20b?c=|")).head();
        assertThat(moved.status() + " " + moved.value("Location")).isEqualTo("308 https://new.test/a%20b?c=|");
        assertThat(server.requests()).isZero();
    }

    @Test
    void headerRulesChangeBothDirections() {
        start(
                "request-headers: {set: {X-Real-IP: '{client-ip}', X-Level: top}, remove: [X-Debug]}",
                "response-headers: {set: {X-Frame-Options: DENY}, add: {Set-Cookie: b=2}, remove: [X-Powered-By]}",
                "routes: [{methods: GET, request-headers: {set: {X-Level: route, Host: 'inner.{host}'}}}]");

        Head seen = forwarded(get("/", "X-Real-IP: forged", "x_debug: 1", "Connection: X-Level"))
                .head();
        assertThat(seen.values("X-Real-IP")).containsExactly("127.0.0.1");
        assertThat(seen.values("X-Level")).containsExactly("route");
        assertThat(seen.values("Host")).containsExactly("inner.shop.test");
        assertThat(seen.values("x_debug")).isEmpty();

        Head got = relayed(Http.status(200, length(0), "X-Powered-By: PHP", "x-frame-options: a", "Set-Cookie: a=1"))
                .head();
        assertThat(got.values("X-Frame-Options")).containsExactly("DENY");
        assertThat(got.values("Set-Cookie")).containsExactly("a=1", "b=2");
        assertThat(got.values("X-Powered-By")).isEmpty();
        assertThat(fetch(request("PUT", "/")).head().values("X-Frame-Options")).containsExactly("DENY");
    }

    @Test
    void aRateLimitSaysHowLongToWaitAndWhoWasRefused() {
        server.answerWith("in");
        start("routes: [{name: login, rate-limit: {rate: 1/d, burst: 2, by: client-ip}}]");
        Wire client = connect();
        client.fetch(get("/")).assertOk("in");
        client.fetch(get("/")).assertOk("in");

        Message refusal = client.fetch(get("/", "X-Forwarded-For: 192.0.2.7"));
        refusal.assertOwn(429, "rate-limited");
        assertThat(Integer.parseInt(refusal.head().value("Retry-After"))).isBetween(86_000, 86_400);
        assertThat(admin.status().at("/routes/login/rate_limit/most_refused").toString())
                .isEqualTo("[{\"key\":\"127.0.0.1\",\"refused\":1}]");
    }

    @Test
    void aRouteHasItsOwnBodySize() {
        start("clients.max-body: 10", "routes: [{path: /large, max-body: 20}, {path: /small, max-body: 5}, {}]");

        forwarded(post("/large", "x".repeat(20))).assertBody("x".repeat(20));
        fetch(post("/", "x".repeat(11))).assertOwn(413, "body-too-large");
        server.ignoreConnections();
        fetch(request("POST", "/small", CHUNKED) + chunk("123456")).assertOwn(413, "body-too-large");
    }

    @Test
    void aReplacedPrefixIsToldToTheServerAndPutBackInALocation() {
        start("routes: [{path: /api, replace-prefix: /v2}]");
        Wire client = send(get("/api/a%2Fb?c=|", "X-Forwarded-Prefix: /forged"));
        Exchange exchange = server.take("/v2/a%2Fb?c=|").finish(Http.status(201, length(0), "Location: /v2/users/7"));
        assertThat(exchange.head().values("X-Forwarded-Prefix")).containsExactly("/api");
        assertThat(client.response().head().values("Location")).containsExactly("/api/users/7");

        client.send(get("/api"));
        server.take("/v2").finish(Http.status(302, length(0), "Location: https://other.test/v2/login"));
        assertThat(client.response().head().values("Location")).containsExactly("https://other.test/v2/login");
    }

    @Test
    void aRouteMayWaitLongerThanItsPool() {
        start("pools.app.timeouts.response: 100ms", "routes: [{path: /export, timeouts: {response: 5m}}, {}]");
        Wire patient = send(get("/export"));
        Exchange export = server.take("/export");

        fetch(get("/")).assertOwn(504, "response-timeout");
        export.ok("late");
        patient.response().assertOk("late");
    }

    @Test
    void aRouteMayGiveUpSoonerThanItsPool() {
        start("routes: [{path: /head, timeouts: {response: 100ms}}, {path: /body, timeouts: {stall: 100ms}}]");
        Wire client = send(get("/body"));
        server.take().send(Http.status(200, length(10)) + "half");
        client.response().assertCut();

        fetch(get("/head")).assertOwn(504, "response-timeout");
    }

    @Test
    void eachOfARoutesPoolsIsCountedApart() {
        Server canary = newServer().answerWith("canary");
        server.answerWith("stable");
        String pool = "pools.canary: {servers: [" + canary.url() + "], timeouts: {connect: 5m}}";
        start(pool, "routes: [{pool: {app: 0, canary: 1}}]");
        fetch(get("/")).assertOk("canary");
        awaitNoCalls();

        reload(pool, "routes: [{pool: {app: 1, canary: 0}}]");
        fetch(get("/")).assertOk("stable");
        awaitNoCalls();
        assertThat(admin.status().at("/pools/canary/served").asInt()).isOne();
        assertThat(admin.status().at("/pools/app/served").asInt()).isOne();
        assertThat(admin.status().at("/routes/~1/served").asInt()).isEqualTo(2);
    }

    @Test
    void aBrowserGetsTheErrorPageAsLastSaved() {
        replace(folder.resolve("busy.html"), "<p>Busy</p>");
        String[] settings = {"error-page: busy.html", "routes: [{path: /app}]"};
        start(settings);
        server.close();

        Message page = fetch(get("/app", "Accept: text/html,*/*;q=0.8"));
        assertThat(page.status() + " " + page.head().value("Content-Type")).isEqualTo("502 text/html; charset=utf-8");
        page.assertBody("<p>Busy</p>");
        fetch(get("/app", "Accept: */*")).assertOwn(502, "connect-failed");
        fetch(get("/app", "Accept: text/html;q=0, */*")).assertOwn(502, "connect-failed");
        fetch(get("/other", "Accept: text/html")).assertOwn(404, "no-route");

        replace(folder.resolve("busy.html"), "<p>Back soon</p>");
        reload(settings);
        fetch(get("/app", "Accept: text/html")).assertBody("<p>Back soon</p>");
    }
}
