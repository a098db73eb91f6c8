package headgate.core.routing;

import static org.assertj.core.api.Assertions.assertThat;

import headgate.core.config.RouteConfig;
import headgate.limits.Priority;
import java.net.URI;
import java.util.List;
import java.util.Set;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RouterTest {
    private static final List<RouteConfig> ROUTES = List.of(
            route("reports", null, "/reports", false),
            route("api", null, "/api/v1/", true),
            route("cafe", null, "/café", false),
            route("shop", "shop.test", "/", false, "POST"),
            route("tenants", "*.shop.test", "/", false),
            route("rest", null, "/", false));
    private static final Router ROUTER = new Router(ROUTES);

    private static RouteConfig route(String name, String host, String path, boolean strip, String... methods) {
        return new RouteConfig(name, host, path, Set.of(methods), strip, "app", Priority.NORMAL, null);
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
        assertThat(nameOf(ROUTER.route("GET", "a", target))).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource({
        "POST, SHOP.test.:8080, shop",
        "GET, shop.test, rest",
        "GET, a.b.shop.test, tenants",
        "GET, myshop.test, rest",
        "POST, , rest",
        "POST, [::1], rest"
    })
    void hostAndMethodNarrowARoute(String method, String host, String expected) {
        assertThat(nameOf(ROUTER.route(method, host, "/"))).isEqualTo(expected);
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
        assertThat(ROUTER.route("GET", "a", target)).isEqualTo(new Router.Match(1, expected));
    }

    @Test
    void requestThatNoRouteWantsIsAMiss() {
        assertThat(new Router(ROUTES.subList(0, 1)).route("GET", "a", "/")).isEqualTo(Router.Miss.NO_ROUTE);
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
                assertThat(nameOf(ROUTER.route("GET", "a", path))).isIn("reports", "AMBIGUOUS");
            }
        }
    }

    @Property(seed = "2", tries = 2000)
    void anyTargetIsRoutedAndStaysATailOfItself(@ForAll("noise") String tail) {
        String target = "/api/v1/" + tail;
        if (ROUTER.route("GET", "a", target) instanceof Router.Match match) {
            assertThat(match).isEqualTo(new Router.Match(1, "/" + tail));
        } else {
            assertThat(tail).containsAnyOf(".", "%2e");
        }
    }

    @Provide
    Arbitrary<String> noise() {
        return Arbitraries.strings().withChars("/.%2ef;?aÿ").ofMaxLength(12);
    }
}
