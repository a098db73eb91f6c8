package headgate.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import headgate.perf.load.Request;
import headgate.perf.results.Overload;
import headgate.perf.results.Scale;
import headgate.perf.results.Service;
import headgate.perf.rig.Lab;
import headgate.perf.suite.Bench;
import headgate.perf.suite.OverloadSuite;
import headgate.perf.suite.Progress;
import headgate.perf.suite.ScaleSuite;
import headgate.perf.suite.ServiceSuite;
import headgate.perf.suite.UsersService;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.Writer;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Tiny runs of the perf suites that start a gateway, which keep their YAML and their reading of /status true. */
class PerfSuitesTest {
    private Bench bench;

    @BeforeEach
    void standInForTheLauncher(@TempDir Path folder) throws IOException {
        Path launcher =
                Files.writeString(folder.resolve("headgate"), """
                #!/bin/sh
                exec "$JAVA_HOME/bin/java" -XX:TieredStopAtLevel=1 -cp '%s' headgate.cli.Main "$@"
                """.formatted(System.getProperty("java.class.path")));
        assertThat(launcher.toFile().setExecutable(true)).isTrue();
        System.setProperty("headgate.launcher", launcher.toString());
        Progress unseen = new Progress(new PrintWriter(Writer.nullWriter()), Duration.ZERO, () -> 0);
        bench = new Bench(new Lab(), unseen, "loom"::equals);
    }

    @AfterEach
    void closeLab() {
        bench.lab().close();
        System.clearProperty("headgate.launcher");
    }

    @Test
    void overloadFollowsEachPolicysLimit() throws Exception {
        Overload overload = new OverloadSuite(1, Duration.ZERO, 1, 1).run(bench);

        assertThat(overload.scenarios())
                .hasSize(3)
                .allSatisfy(scenario -> assertThat(scenario.runs())
                        .extracting(run -> run.timeline().getLast().limit())
                        .startsWith(Optional.empty(), Optional.of(12), Optional.of(12))
                        .last()
                        .satisfies(
                                gradient -> assertThat(gradient.orElseThrow()).isPositive()));
    }

    @Test
    void jmhGetsItsOwnOptions() {
        StringWriter err = new StringWriter();

        int status = Main.commandLine()
                .setErr(new PrintWriter(err, true))
                .execute("perf", "jmh", "-prof", "gc", "-t", "many");

        assertThat(status).isEqualTo(2);
        assertThat(err.toString()).contains("JMH: ", "many");
    }

    @Test
    void scaleReadsTheGatewayAtEachStep() throws Exception {
        Scale scale = new ScaleSuite(List.of(5, 20), Duration.ofMillis(100), Duration.ZERO).run(bench);

        assertThat(scale.engines().getFirst().steps())
                .hasSize(2)
                .allSatisfy(step -> assertThat(step.memoryMib().orElseThrow()).isGreaterThan(10));
    }

    @Test
    void aUsersServiceSeesOnlyItsOwnRequestsAndNoMoreThanTheCap() throws Exception {
        Queue<String> seen = new ConcurrentLinkedQueue<>();
        HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/", exchange -> {
            seen.add(String.join(
                    " ",
                    exchange.getRequestMethod(),
                    exchange.getRequestHeaders().getFirst("Host") + exchange.getRequestURI(),
                    exchange.getRequestHeaders().getFirst("X-Key"),
                    new String(exchange.getRequestBody().readAllBytes(), StandardCharsets.UTF_8)));
            exchange.sendResponseHeaders(204, -1);
            exchange.close();
        });
        server.start();
        try {
            String host = "127.0.0.1:" + server.getAddress().getPort();
            List<Request.Header> key = List.of(new Request.Header("X-Key", "secret"));
            List<Request> mix = List.of(
                    new Request("GET", "/a%20b?key=secret", key, "", 2), new Request("POST", "/c", key, "secret", 1));
            UsersService own = new UsersService(URI.create("http://" + host), mix, Duration.ofMinutes(1));

            Service service = new ServiceSuite(own, 50, Duration.ofSeconds(3)).run(bench);

            assertThat(seen)
                    .containsOnly("GET " + host + "/a%20b?key=secret secret ", "POST " + host + "/c secret secret")
                    .hasSizeBetween(10, 2 + 50 * 3);
            assertThat(service.trials()).extracting(Service.Trial::policy).contains("gradient");
            assertThat(service.toString()).doesNotContain("secret");
        } finally {
            server.stop(0);
        }
    }
}
