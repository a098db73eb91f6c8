package headgate.core.routing;

import static org.assertj.core.api.Assertions.assertThat;

import headgate.core.config.ConfigException;
import headgate.core.config.RouteConfig;
import headgate.core.config.yaml.ConfigFile;
import java.net.URI;
import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RouterTest {
    private static final List<RouteConfig> ROUTES = routes("""
            - {name: reports, path: /reports}
            - {name: api, path: /api/v1/, strip-prefix: true}
            - {name: cafe, path: /café}
            - {name: shop, host: shop.test, methods: POST}
            - {name: tenants, host: '*.shop.test'}
            - {name: rest}
            """);
    private static final Router ROUTER = new Router(ROUTES);

    static List<RouteConfig> routes(String yaml) {
        try {
            return ConfigFile.parse("pools: {app: {servers: 1}}\nroutes:\n" + yaml)
                    .routes();
        } catch (ConfigException e) {
            throw new AssertionError(e);
        }
    }

    private static Router.Result route(String method, String host, String target) {
        return ROUTER.route(method, host, target, _ -> {});
    }

    private static String nameOf(Router.Result result) {
        return result instanceof Router.Match match ? ROUTES.get(match.index()).name() : result.toString();
    }

    @ParameterizedTest
    @CsvSource({
        "/reports?x=/.., reports",
        "///reports//1, reports",
        "/%72eport%73, reports",
        "/reports;v=1/x, reports",
        "/;x/reports, reports",
        "/reports/a/../b, reports",
        "/reports-old, rest",
        "/reports%2F1, rest",
        "/%2572eports, rest",
        "/Reports, rest",
        "/report%7, rest",
        "/caf%C3%a9, cafe",
        "*, rest",
        "/a/../reports, AMBIGUOUS",
        "/reports/%2e%2e/a, AMBIGUOUS",
        "/reports/..;/a, AMBIGUOUS",
        "/./reports, AMBIGUOUS",
        "/a/../reports//../b, AMBIGUOUS",
        "/a/../reports/%2E./b, AMBIGUOUS",
        "/api/v1/../v1/x, AMBIGUOUS"
    })
    void pathMatchesAtSegmentBoundariesHoweverItIsSpelt(String target, String expected) {
        assertThat(nameOf(route("GET", "a", target))).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource({
        "POST, SHOP.test.:8080, shop",
        "POST, shop.test..:80:80, shop",
        "POST, shop%2Etest, shop",
        "GET, shop.test, rest",
        "GET, a.b.shop.test, tenants",
        "GET, myshop.test, rest",
        "POST, , rest",
        "POST, [::1], rest"
    })
    void hostAndMethodNarrowARoute(String method, String host, String expected) {
        assertThat(nameOf(route(method, host, "/"))).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource({
        "/api/v1, /",
        "/api/v1?, /?",
        "/api/v1/, /",
        "//api//%761//a%2F;p?q, //a%2F;p?q",
        "/api/v1/a/../b, /a/../b"
    })
    void strippingLeavesTheRestByteForByte(String target, String expected) {
        Router.Match match = (Router.Match) route("GET", "a", target);

        assertThat(nameOf(match) + " " + match.target()).isEqualTo("api " + expected);
    }

    @Test
    void requestThatNoRouteWantsIsAMiss() {
        assertThat(new Router(ROUTES.subList(0, 1)).route("GET", "a", "/", _ -> {}))
                .isEqualTo(Router.Miss.NO_ROUTE);
    }

    @Provide
    Arbitrary<String> paths() {
        return Arbitraries.of("reports", "%72eports", "a", "", ".", "..", "%2e%2E", "api", "v1")
                .list()
                .ofMaxSize(7)
                .map(segments -> "/" + String.join("/", segments));
    }

    /** The JDK stands in for two kinds of server: one decodes before it resolves dots, and one after. */
    @Property(seed = "1", tries = 3000)
    void noSpellingReachesALimitedPathByAnotherRoute(@ForAll("paths") String path) {
        URI raw = URI.create("http://a" + path);
        for (URI read :
                List.of(raw.normalize(), URI.create("http://a" + raw.getPath()).normalize())) {
            if (read.getPath().matches("/+reports(/.*)?")) {
                assertThat(nameOf(route("GET", "a", path))).isIn("reports", "AMBIGUOUS");
            }
        }
    }

    @Property(seed = "2", tries = 2000)
    void anyTargetIsRoutedAndStaysATailOfItself(@ForAll("noise") String tail) {
        String target = "/api/v1/" + tail;
        if (route("GET", "a", target) instanceof Router.Match match) {
            assertThat(nameOf(match) + " " + match.target()).isEqualTo("api /" + tail);
        } else {
            assertThat(tail).containsAnyOf(".", "%2e");
        }
    }

    @Provide
    Arbitrary<String> noise() {
        return Arbitraries.strings().withChars("/.%2ef;?aÿ").ofMaxLength(12);
    }
}
