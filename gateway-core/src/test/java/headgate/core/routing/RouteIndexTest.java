package headgate.core.routing;

import static org.assertj.core.api.Assertions.assertThat;

import headgate.core.config.RouteConfig;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

/** The index against a plain scan, over so few names that routes overlap in every way. */
class RouteIndexTest {
    record Route(List<String> hosts, List<String> path, List<String> methods, String x, String y) {
        String yaml() {
            List<String> headers = new ArrayList<>();
            if (!x.isEmpty()) {
                headers.add("X: '" + x + "'");
            }
            if (!y.isEmpty()) {
                headers.add("y: '" + y + "'");
            }
            return "- {%spath: '/%s', methods: %s, headers: {%s}}\n"
                    .formatted(
                            hosts.isEmpty() ? "" : "host: '" + String.join(",", hosts) + "', ",
                            String.join("/", path),
                            methods,
                            String.join(", ", headers));
        }

        boolean takes(Request request) {
            boolean host = hosts.isEmpty()
                    || hosts.stream()
                            .anyMatch(name -> name.startsWith("*")
                                    ? request.host.endsWith(name.substring(1))
                                    : name.equals(request.host));
            boolean below = path.size() <= request.path.size()
                    && IntStream.range(0, path.size())
                            .allMatch(
                                    i -> path.get(i).equals("*") || path.get(i).equals(request.path.get(i)));
            return host
                    && below
                    && (methods.isEmpty() || methods.contains(request.method))
                    && has(request, "x", x)
                    && has(request, "Y", y);
        }

        private static boolean has(Request request, String name, String value) {
            return value.isEmpty()
                    || request.lines.stream()
                            .anyMatch(line -> value.equals("*") ? line.startsWith(name) : line.equals(name + value));
        }
    }

    /** A line is a name of one letter and its value. */
    record Request(String method, String host, List<String> path, List<String> lines) {}

    @Provide
    Arbitrary<List<Route>> tables() {
        Arbitrary<String> value = Arbitraries.of("", "", "", "1", "2", "*");
        return Combinators.combine(
                        Arbitraries.of("a.t", "b.t", "*.t", "*.a.t", "c.a.t")
                                .list()
                                .ofMaxSize(2),
                        Arbitraries.of("p", "q", "*").list().ofMaxSize(3),
                        Arbitraries.of("GET", "PUT").list().ofMaxSize(2),
                        value,
                        value)
                .as(Route::new)
                .list()
                .ofMinSize(1)
                .ofMaxSize(25);
    }

    @Provide
    Arbitrary<List<Request>> requests() {
        return Combinators.combine(
                        Arbitraries.of("GET", "PUT", "POST"),
                        Arbitraries.of("t", "a.t", "b.t", "c.a.t", "d.c.a.t", "other"),
                        Arbitraries.of("p", "q", "r", "*").list().ofMaxSize(4),
                        Arbitraries.of("x1", "x2", "x3", "x*", "Y1", "Y2")
                                .list()
                                .ofMaxSize(3))
                .as(Request::new)
                .list()
                .ofSize(60);
    }

    @Property(seed = "3", tries = 200)
    void theIndexFindsTheRouteThatAScanFinds(
            @ForAll("tables") List<Route> table, @ForAll("requests") List<Request> requests) {
        Router router = new Router(configs(table));
        for (Request request : requests) {
            Router.Result result = router.route(
                    request.method,
                    request.host,
                    "/" + String.join("/", request.path),
                    sink -> request.lines.forEach(line -> sink.add(line.substring(0, 1), line.substring(1))));

            assertThat(result instanceof Router.Match match ? match.index() : -1)
                    .as("%s", request)
                    .isEqualTo(scan(table, request));
        }
    }

    @Property(seed = "4", tries = 200)
    void aRouteThatIsSaidNeverToMatchNeverDoes(
            @ForAll("tables") List<Route> table, @ForAll("requests") List<Request> requests) {
        EarlierRoutes earlier = new EarlierRoutes();
        List<RouteConfig> configs = configs(table);
        List<Integer> matched =
                requests.stream().map(request -> scan(table, request)).toList();
        for (int i = 0; i < configs.size(); i++) {
            if (earlier.add(configs.get(i)) != null) {
                assertThat(matched).doesNotContain(i);
            }
        }
        assertThat(configs).allMatch(again -> earlier.add(again) != null);
    }

    private static int scan(List<Route> table, Request request) {
        return IntStream.range(0, table.size())
                .filter(i -> table.get(i).takes(request))
                .findFirst()
                .orElse(-1);
    }

    private static List<RouteConfig> configs(List<Route> table) {
        return RouterTest.routes(table.stream().map(Route::yaml).collect(Collectors.joining()));
    }
}
