package headgate.contract;

import static headgate.contract.harness.Http.get;
import static headgate.contract.harness.Http.head;
import static headgate.contract.harness.Http.request;
import static org.assertj.core.api.Assertions.assertThat;

import headgate.contract.harness.Contract;
import headgate.contract.harness.Message;
import headgate.contract.harness.Server;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

class RouteTest extends Contract {
    private static final String REPORTS = "{path: /reports/big, pool: special}";

    @TestFactory
    Stream<DynamicTest> noSpellingOfAPathDodgesItsRoute() {
        startWithRoute(REPORTS);
        return each(
                target -> fetch(get(target)).assertOk("special " + target),
                "/reports/big",
                "/reports/big/",
                "/reports/big?x=/other",
                "/reports/big/2026/",
                "/%72eports/b%69%67",
                "//reports///big",
                "/reports;v=1/big;jsessionid=2",
                "/reports/big/a/../b");
    }

    @TestFactory
    Stream<DynamicTest> pathsMatchAtSegmentBoundaries() {
        startWithRoute(REPORTS);
        return each(
                target -> fetch(get(target)).assertOk("app " + target),
                "/reports",
                "/reports/bigger",
                "/reports/big.csv",
                "/reports%2Fbig",
                "/reports/big%2fx",
                "/old/reports/big",
                "/?/reports/big");
    }

    @TestFactory
    Stream<DynamicTest> pathWhoseRouteDependsOnItsDotsIsRefused() {
        startWithRoute(REPORTS);
        return each(
                target -> fetch(get(target)).assertOwn(400, "bad-request"),
                "/cheap/../reports/big",
                "/cheap/%2e%2E/reports/big",
                "/cheap/..;x/reports/big",
                "/reports/big/../../cheap",
                "/reports/big/.%2e");
    }

    @TestFactory
    Stream<DynamicTest> hostMatchesInAnyCaseAndOnAnyPort() {
        startWithRoute("{host: api.shop.test, pool: special}");
        fetch(get("/")).assertOk("app /");
        return each(
                host -> fetch(head("GET / HTTP/1.1", "Host: " + host)).assertOk("special /"),
                "api.shop.test",
                "API.Shop.Test",
                "api.shop.test:8443",
                "api.shop.test.");
    }

    @Test
    void firstRouteThatMatchesTheMethodWins() {
        startWithRoute("{path: /, methods: [PUT, DELETE], pool: special}");
        fetch(request("DELETE", "/x")).assertOk("special /x");
        fetch(request("POST", "/x")).assertOk("app /x");
    }

    @TestFactory
    Stream<DynamicTest> stripPrefixLeavesTheRestByteForByte() {
        startWithRoute("{path: /api/v1, strip-prefix: true, pool: special}");
        return each(
                fromTo -> {
                    String[] targets = fromTo.split(" to ", 2);
                    fetch(get(targets[0])).assertOk("special " + targets[1]);
                },
                "/api/v1 to /",
                "/api/v1/ to /",
                "/api/v1? to /?",
                "/api/v1?a=%7c to /?a=%7c",
                "/api/v1/a%2Fb;p=1//c to /a%2Fb;p=1//c",
                "/%61pi/v%31/x to /x",
                "/api/v1/api/v1 to /api/v1");
    }

    @Test
    void strippedPathCannotClimbAboveItsPrefix() {
        startWithRoute("{path: /api, strip-prefix: true, pool: special}");
        Message answer = fetch(get("/api/../api/x"));
        assertThat(answer).satisfiesAnyOf(it -> it.assertOwn(400, "bad-request"), it -> it.assertOk("special /x"));
    }

    @Test
    void eachHeaderNamedMustHaveItsValue() {
        startWithRoute("{headers: {X-Canary: 'yes', X-Team: '*'}, pool: special}");
        fetch(get("/", "x-canary: yes", "X-Team: any")).assertOk("special /");
        fetch(get("/", "X-Canary: no", "X-Canary: yes", "X-Team: any")).assertOk("special /");
        fetch(get("/", "X-Canary: yes")).assertOk("app /");
        fetch(get("/", "X-Canary: YES", "X-Team: any")).assertOk("app /");
        fetch(get("/", "X-Canary: yes, no", "X-Team: any")).assertOk("app /");
    }

    @Test
    void aForwardingHeaderFromAStrangerMatchesNothing() {
        startWithRoute("{headers: {X-Forwarded-Proto: https}, pool: special}");
        fetch(get("/", "X-Forwarded-Proto: https")).assertOk("app /");
    }

    /** Everything that this route does not take goes to {@code app}. Each server names itself and the target. */
    private void startWithRoute(String route) {
        Server special = newServer()
                .answer(exchange -> exchange.ok("special " + exchange.head().target()));
        server.answer(exchange -> exchange.ok("app " + exchange.head().target()));
        start(
                "pools.special: {servers: [" + special.url() + "], timeouts: {connect: 5m}}",
                "routes: [" + route + ", {path: /, pool: app}]");
    }
}
