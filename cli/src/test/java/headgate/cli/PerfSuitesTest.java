package headgate.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.sun.net.httpserver.HttpServer;
import headgate.perf.load.Arrivals;
import headgate.perf.load.Capacity;
import headgate.perf.load.LimitedService;
import headgate.perf.load.LoadThread;
import headgate.perf.load.OpenLoop;
import headgate.perf.load.Outcome;
import headgate.perf.load.Protocol;
import headgate.perf.load.Request;
import headgate.perf.load.Tally;
import headgate.perf.load.Target;
import headgate.perf.load.Work;
import headgate.perf.results.Cores;
import headgate.perf.results.Overload;
import headgate.perf.results.Scale;
import headgate.perf.results.Service;
import headgate.perf.rig.Certificate;
import headgate.perf.rig.Contender;
import headgate.perf.rig.Lab;
import headgate.perf.rig.Proxy;
import headgate.perf.rig.Setup;
import headgate.perf.suite.Bench;
import headgate.perf.suite.CoresSuite;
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
import java.net.URLConnection;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.BiFunction;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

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
                .extracting(Overload.Scenario::name)
                .contains("spike", "capacity drop", "latency shift", "token stream", "changing mix", "gRPC spike");
        assertThat(overload.scenarios()).allSatisfy(scenario -> {
            Optional<Integer> fixed = Optional.of(scenario.name().equals("token stream") ? 24 : 12);
            assertThat(scenario.runs())
                    .extracting(run -> run.timeline().getLast().limit())
                    .startsWith(Optional.empty(), fixed, fixed)
                    .last()
                    .satisfies(gradient -> assertThat(gradient.orElseThrow()).isPositive());
        });
    }

    @ParameterizedTest
    @ValueSource(strings = {"loom", "reactive"})
    void anEngineServesTheWorkloadsAsTheSuiteSetsItUp(String engine) throws Exception {
        Certificate certificate = Certificate.create(bench.lab());
        try (LimitedService service = LimitedService.start(Capacity.UNLIMITED);
                Proxy proxy = Contender.named(engine)
                        .start(bench.lab(), new Setup(service.uri(), 1, Optional.of(certificate), false))) {
            BiFunction<String, Protocol, Target> target = (path, protocol) -> new Target(
                    proxy.uri(),
                    List.of(new Request("POST", path, List.of(), "body", 1)),
                    protocol,
                    Optional.of(certificate.x509()));
            for (Protocol protocol : Protocol.values()) {
                Tally tally = new Tally();
                try (OpenLoop load = tenRequests(target.apply("/", protocol), tally)) {
                    load.await();
                }
                assertThat(tally.count(Outcome.OK)).as("%s", protocol).isEqualTo(10);
            }

            service.resize(Capacity.unlimited(Duration.ofHours(1)));
            Tally slow = new Tally();
            try (OpenLoop _ = tenRequests(target.apply(Work.SLOW.path(), Protocol.HTTP2), slow)) {
                await().atMost(Duration.ofMinutes(1))
                        .until(() -> slow.count(Outcome.REFUSED) == 4 && service.inFlight() == Setup.SLOW_LIMIT);
            }
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"loom", "reactive", "spring-cloud-gateway"})
    void theFrameworksOwnRulesAreInTheMeasuredPath(String contender) throws Exception {
        try (LimitedService service = LimitedService.start(Capacity.UNLIMITED);
                Proxy proxy = Contender.named(contender)
                        .start(bench.lab(), new Setup(service.uri(), 1, Optional.empty(), true))) {
            URLConnection answer =
                    proxy.uri().resolve(Setup.FRAMEWORK_PATH).toURL().openConnection();

            assertThat(answer.getInputStream().readAllBytes()).hasSize(1024);
            assertThat(answer.getHeaderField("X-Frame-Options")).isEqualTo("DENY");
        }
    }

    private static OpenLoop tenRequests(Target target, Tally tally) {
        Arrivals ten = Arrivals.even(_ -> 100, Duration.ofMillis(105));
        return OpenLoop.start(new LoadThread("load"), target, ten, Duration.ofMinutes(1), tally);
    }

    @Test
    void coresMeasuresEachStep() throws Exception {
        Cores cores = new CoresSuite(List.of(2), Duration.ZERO, 2, Duration.ofMillis(10)).run(bench);

        assertThat(cores.steps().getFirst().proxies())
                .singleElement()
                .satisfies(loom -> assertThat(loom.perSecond().values()).hasSize(2));
        assertThat(cores.flags()).noneMatch(flag -> flag.contains("failed"));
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
