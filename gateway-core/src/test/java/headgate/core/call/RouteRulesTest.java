package headgate.core.call;

import static org.assertj.core.api.Assertions.assertThat;

import headgate.core.config.ConfigException;
import headgate.core.http.Protocol;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RouteRulesTest {
    private static final String POOL = Rig.pool("limit: {policy: none}");

    @RegisterExtension
    final Rig rig = new Rig();

    private static String outcome(Step step) {
        return step instanceof Step.Forward forward ? forward.target() : "" + ((Step.Reply) step).status();
    }

    @ParameterizedTest
    @CsvSource({
        "GET, /admin, 403",
        "GET, //%61dmin;x/, 403",
        "GET, /admin%2Fusers, 403",
        "GET, /%2fadmin, 403",
        "GET, /admin\\users, 403",
        "GET, /admin%5cusers, 403",
        "GET, /ADMIN, 403",
        "GET, /ADMIN/open%2Fx, 403",
        "GET, /x/..%2Fadmin, 403",
        "GET, /admin/open/..%2Fusers, 403",
        "GET, /x/../ADMIN, 403",
        "GET, /admin/open/../users, 400",
        "GET, /admin/..%2F.git, 400",
        "GET, /.GIT/config, 404",
        "post, /pay, 403",
        "GET, /pay, /pay",
        "GET, /admin/open/a%2Fb, /admin/open/a%2Fb",
        "GET, /administrator, /administrator",
        "GET, /x?/admin%2F, /x?/admin%2F"
    })
    void noSpellingDodgesAGuard(String method, String target, String expected) throws ConfigException {
        rig.start(POOL + """
                routes:
                  - {path: /admin/open}
                  - {path: /admin, allow: 192.0.2.0/24}
                  - {path: /pay, methods: POST, allow: 192.0.2.0/24}
                  - {path: /.git, respond: {status: 404}}
                  - {}
                """);

        assertThat(outcome(
                        rig.open(method, target, "X-Forwarded-For: 192.0.2.7").start()))
                .isEqualTo(expected);
    }

    @Test
    void noSpellingDodgesARoutesMaxBody() throws ConfigException {
        rig.start(POOL + "routes: [{path: /login, max-body: 1KiB}, {}]");

        assertThat(outcome(rig.open("POST", "/LOGIN", "Content-Length: 1025").start()))
                .isEqualTo("413");
    }

    @Test
    void noSpellingDodgesARoutesLimit() throws ConfigException {
        rig.start(POOL + "routes: [{path: /reports, limit: {policy: bulkhead, max-concurrent: 1}}, {}]");
        rig.sent("/reports%2F1");

        assertThat(Rig.reason(rig.open("GET", "/Reports").start())).isEqualTo("limit-reached");
    }

    @ParameterizedTest
    @CsvSource({"192.0.2.7, /", "'192.0.2.7, 198.51.100.1', 403", "2001:db8::1, /", "::ffff:192.0.2.7, /", "junk, 403"})
    void allowJudgesTheClientThatATrustedProxyNames(String chain, String expected) throws ConfigException {
        rig.start(POOL + "trusted-proxies: 127.0.0.1\nroutes: [{allow: [192.0.2.0/24, '2001:db8::/32']}]");

        assertThat(outcome(rig.open("GET", "/", "X-Forwarded-For: " + chain).start()))
                .isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource({
        "x-tier: free, 403",
        "X_Tier: free, 403",
        "X-Tier: Free, /",
        "X-Forwarded-Proto: https, /",
        "X-Any: , 201"
    })
    void headersChooseARouteUnlessTheyAreForged(String line, String expected) throws ConfigException {
        rig.start(POOL + """
                routes:
                  - {headers: {X-Tier: free}, respond: {status: 403}}
                  - {headers: {X-Forwarded-Proto: https}, respond: {}}
                  - {headers: {X-Any: '*'}, respond: {status: 201}}
                  - {}
                """);

        assertThat(outcome(rig.open("GET", "/", line + (line.endsWith(":") ? " " : ""))
                        .start()))
                .isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {redirect: {to: 'https://b.test/'}}                      | /a%20b?c  | 308 https://b.test/a%20b?c
            {redirect: {to: 'https://www.{host}', status: 301}}      | /a        | 301 https://www.shop.test/a
            {redirect: {to: /new, keep-path: false}}                 | /a?b      | 308 /new
            {redirect: {to: '/login?next={path}'}}                   | /a?b      | 308 /login?next=/a
            {path: /blog, strip-prefix: true, redirect: {to: /news}} | /blog/7?x | 308 /news/7?x
            {path: /blog, strip-prefix: true, redirect: {to: /news}} | /blog     | 308 /news
            {path: /blog, strip-prefix: true, redirect: {to: /}}     | /blog?x   | 308 /?x
            {path: /blog, strip-prefix: true, redirect: {to: /}}     | /blog//evil.test | 308 /evil.test
            {path: /blog, strip-prefix: true, redirect: {to: /}}     | /blog/\\evil.test | 308 /evil.test
            """)
    void redirectsLeadWhereTheFileSays(String route, String target, String expected) throws ConfigException {
        rig.start(POOL + "routes: [" + route + "]");
        Step.Reply reply = (Step.Reply) rig.open("GET", target).start();

        assertThat(reply.status() + " " + value(Rig.lines(reply::writeFields), "Location"))
                .isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource({
        "/api, /v2, /api, /v2",
        "/api, /v2/, /api/?a, /v2/?a",
        "/api, /v2, /api?a, /v2?a",
        "/api, /, /api, /",
        "/, /v2, /a, /v2/a",
        "/*/api, /v2, /7/api/a%2Fb, /v2/a%2Fb",
        "/, /v2, /../secret, 400",
        "/api, /v2, /api/..%2Fsecret, 400"
    })
    void aReplacedPrefixHoldsTheRest(String path, String prefix, String target, String expected)
            throws ConfigException {
        rig.start(POOL + "routes: [{path: " + path + ", replace-prefix: " + prefix + "}]");

        assertThat(outcome(rig.open("GET", target).start())).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource({
        "/shop, /, /login, /shop/login",
        "/shop, /, /shop/login, /shop/login",
        "/shop, /, /shop?a, /shop?a",
        "/shop, /, /shopping, /shop/shopping",
        "/shop, /, login, login",
        "/shop, /, https://Shop.test:443/login, https://Shop.test:443/shop/login",
        "/shop, /, http://127.0.0.1:1/login, /shop/login",
        "/shop, /, //id.test/a, //id.test/a",
        "/shop, /v2, /v2/a, /shop/a",
        "/shop, /shop/v2, /shop/v2/a, /shop/a",
        "/, /v2, /v2, /",
        "/, /v2, /v2//evil.test, /evil.test"
    })
    void aLocationGetsThePrefixOnce(String path, String prefix, String location, String expected)
            throws ConfigException {
        rig.start(POOL + "routes: [{path: " + path + ", replace-prefix: " + prefix + "}]");
        Step step = rig.sent("/shop/cart").responded(302, Protocol.HTTP_1_1, Rig.fields("Location: " + location));

        assertThat(value(Rig.lines(((Step.Relay) step)::writeFields), "Location"))
                .isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource({"[], //%5Ca.test/shop/x, /%5Ca.test/shop", "127.0.0.1, /7/shop/x, /outer/7/shop"})
    void theServerIsToldThePrefixThatWasCut(String trusted, String target, String expected) throws ConfigException {
        rig.start(POOL + "trusted-proxies: " + trusted + "\nroutes: [{path: /*/shop, strip-prefix: true}]");
        Step.Forward forward = (Step.Forward)
                rig.open("GET", target, "X-Forwarded-Prefix: /outer/").start();

        assertThat(value(Rig.lines(forward::writeFields), "X-Forwarded-Prefix")).isEqualTo(expected);
    }

    @Test
    void aRoutesTimeoutReplacesOnlyThatOfThePool() throws ConfigException {
        rig.start(Rig.pool("timeouts: {connect: 2s, response: 3s}") + "routes: [{timeouts: {response: 5m}}]");
        ProxyCall call = rig.open("GET", "/");
        call.start();
        assertThat(call.deadlines().nanosLeft()).isEqualTo(Duration.ofSeconds(2).toNanos());

        call.connected(false);
        call.requestSent();
        assertThat(call.deadlines().nanosLeft()).isEqualTo(Duration.ofMinutes(5).toNanos());
    }

    @Test
    void weightsShareARouteOut() throws ConfigException {
        rig.start("""
                pools: {a: {servers: 1}, b: {servers: 2}, c: {servers: 3}}
                routes: [{pool: {a: 75%, b: 0, c: 25%}}]
                """);
        ClientConnection client = rig.connect();
        Map<String, Long> served = new HashMap<>();
        for (int i = 0; i < 20_000; i++) {
            try (ProxyCall call = rig.gateway.open(client, Rig.head("GET", "/"))) {
                served.merge(((Step.Forward) call.start()).endpoint().address().toString(), 1L, Long::sum);
            }
        }

        // Ten standard deviations either way.
        assertThat(served).containsOnlyKeys("/127.0.0.1:1", "/127.0.0.1:3");
        assertThat(served.get("/127.0.0.1:3")).isBetween(4390L, 5610L);
    }

    private static String value(List<String> lines, String name) {
        return lines.stream()
                .filter(line -> line.startsWith(name + ": "))
                .map(line -> line.substring(name.length() + 2))
                .collect(Collectors.joining("|"));
    }
}
