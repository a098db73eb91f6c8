package headgate.reactive;

import static org.assertj.core.api.Assertions.assertThat;

import headgate.core.config.ConfigException;
import java.io.IOException;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Routes, stock predicates and filters, and a user's beans work as they do in any Spring Cloud Gateway. */
class SpringConfigTest {
    private static SpringRig rig;

    @BeforeAll
    static void start(@TempDir Path folder) throws IOException, ConfigException {
        rig = new SpringRig();
        Files.writeString(folder.resolve("my routes.yaml"), """
                spring.main.sources: headgate.reactive.ExampleBeans
                spring.cloud.gateway.server.webflux:
                  default-filters: ['AddResponseHeader=X-Edge, spring']
                  globalcors.cors-configurations:
                    '[/shared/**]': {allowed-origins: 'https://app.test', allowed-methods: PUT}
                  routes:
                    - id: shop
                      uri: headgate://pools
                      predicates: [Path=/shop/**]
                      filters: [StripPrefix=1, 'AddRequestHeader=X-Tag, shop', RemoveResponseHeader=X-Served]
                    - {id: old, uri: 'no://op', predicates: [Path=/old], filters: ['RedirectTo=302, https://shop.test/']}
                    - {id: admin, uri: 'no://op', predicates: [Path=/admin/**], filters: [SetStatus=403]}
                    - {id: stock, uri: '%s', predicates: [Path=/stock]}
                    - {id: inward, uri: 'forward:/hello', predicates: [Path=/hi]}
                    - {id: weighted, uri: 'headgate://pools', predicates: [Path=/weighted, 'Weight=all, 1'], filters: [SetPath=/won]}
                    - {id: odd, uri: 'headgate://pools', predicates: [Path=/odd], filters: [SetStatus=299]}
                    - {id: cached, uri: 'headgate://pools', predicates: [Path=/cached], filters: [{name: CacheRequestBody, args: {bodyClass: java.lang.String}}]}
                    - id: again
                      uri: headgate://pools
                      predicates: [Path=/again]
                      filters: [{name: Retry, args: {retries: 2, methods: POST, statuses: INTERNAL_SERVER_ERROR}}]
                """.formatted(rig.serverUrl()));
        rig.start(rig.file(folder, "spring-config: my routes.yaml"), Map.of());
    }

    @AfterAll
    static void stop() {
        rig.close();
    }

    @AfterEach
    void nothingIsLeft() {
        rig.awaitNothingLeft();
    }

    @Test
    void stockFiltersChangeTheRequestAndTheResponse() {
        HttpResponse<String> response = rig.post("/shop/a?b=c", "text");
        assertThat(response.body()).isEqualTo("/a?b=c shop text");
        assertThat(response.headers().firstValue("X-Served")).isEmpty();
        assertThat(rig.postInChunks("/shop/a", "text").body()).isEqualTo("/a shop text");
        assertThat(rig.get("/weighted").body()).isEqualTo("/won null ");
        assertThat(rig.get("/odd").statusCode()).isEqualTo(299);
        assertThat(rig.post("/cached", "text").body()).isEqualTo("/cached null text");
    }

    @Test
    void whatMatchesNoRouteGoesToThePoolsThroughTheDefaultFilters() {
        HttpResponse<String> response = rig.get("/other");
        assertThat(response.body()).isEqualTo("/other null ");
        assertThat(response.headers().allValues("X-Edge")).containsExactly("spring");
    }

    @Test
    void aQueryThatNoFilterChangesStaysAsItWasSent() throws IOException {
        assertThat(rig.raw("GET /shop/a?f[x]=a=b%27 HTTP/1.0\r\n\r\n")).endsWith("/a?f[x]=a=b%27 shop ");
        assertThat(rig.raw("GET /a? HTTP/1.0\r\nHost: shop_web\r\n\r\n")).endsWith("/a? null ");
        assertThat(rig.raw("GET /shop/a HTTP/1.0\r\nHost: shop_web\r\n\r\n")).endsWith("/a shop ");
    }

    @Test
    void routesAnswerByThemselves() {
        assertThat(rig.get("/old").headers().firstValue("Location")).hasValue("https://shop.test/");
        assertThat(rig.get("/admin/users").statusCode()).isEqualTo(403);
        assertThat(rig.get("/hi?name=you").body()).isEqualTo("{\"hello\":\"you\"}");
        assertThat(rig.seen).isEmpty();
    }

    @Test
    void noSpellingOfAPathPassesByItsRoute() {
        for (String path : List.of("//admin/users", "/./admin/users", "/x/../admin/users", "/x/%2e%2E/admin/users")) {
            assertThat(rig.get(path).statusCode()).as(path).isEqualTo(400);
        }
        assertThat(rig.seen).isEmpty();
        assertThat(rig.get("/x//y/../z").body()).isEqualTo("/x//y/../z null ");
    }

    @Test
    void stockRouteReachesItsOwnServer() {
        String large = "x".repeat(200_000);
        assertThat(rig.post("/stock", large).body()).isEqualTo("/stock null " + large);
    }

    @Test
    void webSocketOnAStockRouteIsRefused() throws IOException {
        String upgrade = """
                GET /stock HTTP/1.1\r
                Host: a\r
                Connection: Upgrade\r
                Connection: close\r
                Upgrade: websocket\r
                Sec-WebSocket-Key: a2V5\r
                \r
                """;
        assertThat(rig.raw(upgrade)).startsWith("HTTP/1.1 501");
        assertThat(rig.seen).isEmpty();
    }

    @Test
    void malformedRequestReachesNoRoute() throws IOException {
        assertThat(rig.raw("GET /stock HTTP/1.1\r\nHost: a\r\nHost: b\r\n\r\n")).contains("bad-request");
        assertThat(rig.seen).isEmpty();
    }

    @Test
    void retrySendsTheWholeBodyEachTime() {
        for (String body : List.of("", "order", "x".repeat(200_000))) {
            HttpResponse<String> response = rig.post("/again", body, "X-Status", "500");
            assertThat(response.statusCode()).isEqualTo(500);
            assertThat(response.headers().allValues("X-Served")).containsExactly("yes");
            assertThat(rig.postInChunks("/again", body, "X-Status", "500").body())
                    .isEqualTo("/again null " + body);
            assertThat(rig.seen).hasSize(6).containsOnly("/again null " + body);
            rig.seen.clear();
        }
    }

    @Test
    void retryTakesNothingOfTheNextRequest() throws IOException {
        rig.raw("POST /again HTTP/1.1\r\nHost: a\r\nX-Status: 500\r\nContent-Length: 5\r\n\r\norder"
                + "GET /next HTTP/1.1\r\nHost: a\r\nConnection: close\r\n\r\n");
        assertThat(rig.seen)
                .containsExactly("/again null order", "/again null order", "/again null order", "/next null ");
    }

    @Test
    void preflightReachesTheServerUnlessSpringHasARuleForIt() {
        String[] preflight = {"Origin", "https://app.test", "Access-Control-Request-Method", "PUT"};
        var none = HttpRequest.BodyPublishers.noBody();
        assertThat(rig.send("OPTIONS", "/shared/a", none, preflight)
                        .join()
                        .headers()
                        .firstValue("Access-Control-Allow-Origin"))
                .hasValue("https://app.test");
        assertThat(rig.seen).isEmpty();
        assertThat(rig.send("OPTIONS", "/shop/a", none, preflight).join().body())
                .isEqualTo("/a shop ");
    }

    @Test
    void routesInJavaReadAndRewriteBodies() {
        assertThat(rig.post("/rewritten", "text").body()).isEqualTo("/rewritten null <text>!");
        assertThat(rig.postInChunks("/rewritten", "text").body()).isEqualTo("/rewritten null <text>!");
        assertThat(rig.post("/read", "urgent").body()).isEqualTo("/read read urgent");
        assertThat(rig.post("/read", "other").body()).isEqualTo("/read null other");
    }

    @Test
    void webFiltersHeaderFiltersAndControllersRun() {
        assertThat(rig.get("/other", "X-Stranger", "1").statusCode()).isEqualTo(401);
        assertThat(rig.get("/hello?name=you").body()).isEqualTo("{\"hello\":\"you\"}");
        assertThat(rig.seen).isEmpty();
        assertThat(rig.get("/other", "X-Old-Tag", "renamed").body()).isEqualTo("/other renamed ");
    }
}
