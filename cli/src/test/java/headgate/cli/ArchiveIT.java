package headgate.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.sun.net.httpserver.HttpServer;
import headgate.core.config.yaml.Addresses;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The archive as it is installed: unpacked under a path with a space, and run through a link. */
class ArchiveIT {
    private static final String VERSION = System.getProperty("headgate.version");
    private static final Pattern LISTENING = Pattern.compile("Listening on (\\S+) ");

    @TempDir
    static Path folder;

    private static HttpServer service;
    private final Shell shell = new Shell(folder);

    @BeforeAll
    static void install() throws Exception {
        service = HttpServer.create(Addresses.socket("0"), 0, "/", exchange -> {
            try (exchange) {
                exchange.sendResponseHeaders(200, 0);
                exchange.getResponseBody().write(("saw " + exchange.getRequestURI()).getBytes(UTF_8));
            }
        });
        service.start();
        Path archive = Path.of("target", "headgate-" + VERSION + ".tar.gz").toAbsolutePath();
        Files.createDirectory(folder.resolve("my apps"));
        Files.createSymbolicLink(folder.resolve("headgate"), Path.of("my apps/headgate-" + VERSION + "/bin/headgate"));
        try (Shell installer = new Shell(folder)) {
            assertThat(installer
                            .run("tar", "-xzf", archive.toString(), "-C", "my apps")
                            .status())
                    .isZero();
            Shell.Ended training = installer.run("./headgate", "aot");
            assertThat(training.status()).as(training.err()).isZero();
        }
    }

    @AfterAll
    static void stopService() {
        service.stop(0);
    }

    @AfterEach
    void endProcesses() {
        shell.close();
    }

    @ParameterizedTest
    @ValueSource(strings = {"loom", "reactive"})
    void proxiesFromItsCacheWithNoWarningAndStopsOnASignal(String engine) throws Exception {
        shell.environment.put("JAVA_OPTS", "-Xlog:class+load:file=" + engine + ".log");

        Shell.Ended ended = proxyOnce(engine);

        assertThat(ended.status()).isZero();
        assertThat(ended.out()).isEmpty();
        assertThat(ended.err().lines()).allMatch(line -> line.contains(" INFO "));
        assertThat(folder.resolve(engine + ".log"))
                .content()
                .containsPattern("headgate\\." + engine + "\\.\\w+Engine source: shared objects file")
                .doesNotContain(engine.equals("loom") ? "org.springframework" : "io.undertow");
    }

    @Test
    void flagsThatTheCacheDoesNotFitDrawNoWarning() throws Exception {
        shell.environment.put("JAVA_OPTS", "-XX:+UseZGC -Xmx128m");

        Shell.Ended ended = proxyOnce("loom");

        assertThat(ended.out()).isEmpty();
        assertThat(ended.err().lines()).allMatch(line -> line.contains(" INFO "));
    }

    @Test
    void holdsTheOperatorsKitAndTheLibrariesWithTheirSources() {
        assertThat(List.of("helm/headgate/Chart.yaml", "systemd/headgate.service", "prometheus/alerts.yaml"))
                .allSatisfy(file -> assertThat(unpacked("deploy/" + file)).isNotEmptyFile());
        for (String library : List.of("shared-limits", "fleet-redis", "headgate-spring-boot-starter")) {
            String stem = "repository/headgate/%1$s/%2$s/%1$s-%2$s".formatted(library, VERSION);
            assertThat(List.of(".jar", "-sources.jar", "-javadoc.jar"))
                    .allSatisfy(end -> assertThat(unpacked(stem + end)).isNotEmptyFile());
            assertThat(unpacked(stem + ".pom")).content().doesNotContain("<parent>");
        }
    }

    @Test
    void theNoticesNameEveryLibraryOfOthers() throws IOException {
        List<String> named = Files.readAllLines(unpacked("THIRD-PARTY-NOTICES.txt")).stream()
                .filter(line -> line.endsWith(")") && !line.startsWith(" "))
                .map(line -> line.substring(0, line.indexOf(' ')))
                .toList();

        try (Stream<Path> jars = Files.list(unpacked("lib"))) {
            assertThat(jars.map(jar -> jar.getFileName().toString())
                            .filter(jar -> !jar.endsWith("-" + VERSION + ".jar")))
                    .isNotEmpty()
                    .allSatisfy(jar -> assertThat(named).as(jar).anyMatch(jar::startsWith));
        }
    }

    private static Path unpacked(String file) {
        return folder.resolve("my apps/headgate-" + VERSION).resolve(file);
    }

    @Test
    void tellsItsVersionAndItsCommands() throws Exception {
        assertThat(shell.run("./headgate", "--version"))
                .isEqualTo(new Shell.Ended(0, "headgate " + VERSION + "\n", ""));
        assertThat(shell.run("./headgate", "--help").out()).contains("demo", "run --to", "check", "status", "perf");
    }

    @Test
    void checkKeepsWarningsOutOfWhatItPrints() throws Exception {
        Files.writeString(folder.resolve("a.yaml"), "pools: {größe: {servers: [1, 1]}}");

        Shell.Ended ended = shell.run("./headgate", "check", "a.yaml", "--print");

        assertThat(ended.status()).isZero();
        assertThat(ended.out()).startsWith("engine: loom\n").contains("größe:");
        assertThat(ended.err()).startsWith("a.yaml:1:17: warning: ");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ''                           | Usage: headgate
            chek                         | headgate check
            run --lisen 80               | --listen
            run                          | there is no headgate.yaml here
            run missing.yaml             | missing.yaml: no such file
            run --to 9000 a.yaml         | either a file or --to
            run --to 127.0.0.1:8080      | own address
            check missing.yaml           | missing.yaml: no such file
            """)
    void aMistakeExitsWithTwoAndNoStackTrace(String words, String message) throws Exception {
        Shell.Ended ended = shell.run(("./headgate " + words).split(" "));

        assertThat(ended.status()).isEqualTo(2);
        assertThat(ended.out()).isEmpty();
        assertThat(ended.err()).contains(message).doesNotContain("\tat ", "Exception");
    }

    @ParameterizedTest
    @CsvSource({"loom,--listen,--admin", "reactive,--listen,--admin", "loom,--admin,--listen"})
    void aPortInUseExitsWithOneAndOneMessage(String engine, String taken, String free) throws Exception {
        try (ServerSocket other = new ServerSocket(0, 1, InetAddress.ofLiteral("127.0.0.1"))) {
            String port = String.valueOf(other.getLocalPort());

            Shell.Ended ended = shell.run(
                    "./headgate", "run", "--to", serviceAddress(), "--engine", engine, taken, port, free, "0");

            assertThat(ended.status()).isEqualTo(1);
            assertThat(ended.err().lines().filter(line -> !line.contains(" INFO ")))
                    .singleElement()
                    .asString()
                    .contains("127.0.0.1:" + port, taken);
        }
    }

    private Shell.Ended proxyOnce(String engine) throws IOException, InterruptedException {
        Shell.Running gateway = shell.start(
                "./headgate", "run", "--to", serviceAddress(), "--engine", engine, "--listen", "0", "--admin", "0");
        Matcher listening = await().atMost(Duration.ofMinutes(2))
                .failFast(() -> !gateway.process().isAlive())
                .until(() -> LISTENING.matcher(Files.readString(gateway.err())), Matcher::find);
        try (InputStream body = URI.create(listening.group(1) + "/a?b").toURL().openStream()) {
            assertThat(body).hasContent("saw /a?b");
        }
        gateway.process().destroy();
        return gateway.end();
    }

    private static String serviceAddress() {
        return Addresses.print(service.getAddress());
    }
}
