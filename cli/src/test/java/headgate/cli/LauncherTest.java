package headgate.cli;

import static java.nio.file.StandardCopyOption.COPY_ATTRIBUTES;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The checkout's launcher, over a Maven that only counts its builds and a JVM that only prints its arguments. */
class LauncherTest {
    private static final String MAVEN = """
            echo built >>builds
            echo '[INFO] Building cli 1.0                    [7/7]'
            mkdir -p cli/target/lib
            echo jar >cli/target/lib/cli-1.0.jar
            touch cli/target/built
            """;
    private static final String JAVA = """
            case $4 in
              *AotCaches) stem=$5; shift 7; mkdir -p "${stem%/*}"; for e; do echo cache >"$stem-$e.aot"; done ;;
              *) echo $$; printf '%s\\n' "$@" ;;
            esac
            """;

    @TempDir
    Path folder;

    private Path checkout;
    private Shell shell;

    @BeforeEach
    void layOutACheckout() throws IOException {
        checkout = folder.toRealPath().resolve("my checkout");
        Files.createDirectories(checkout.resolve("bin"));
        Files.createDirectories(checkout.resolve("cli/src/main"));
        for (String script : List.of("headgate", "bin/find-jdk.sh", "bin/launch.sh")) {
            Files.copy(Path.of("..", script), checkout.resolve(script), COPY_ATTRIBUTES);
        }
        Files.createFile(checkout.resolve("pom.xml"));
        Files.createFile(checkout.resolve("cli/pom.xml"));
        Files.createSymbolicLink(folder.resolve("headgate"), checkout.resolve("headgate"));
        script("tools/mvn", MAVEN);
        script("tools/nproc", "echo 2");
        script("jdk/bin/java", JAVA);
        Files.writeString(folder.resolve("jdk/release"), "JAVA_VERSION=\"25.0.1\"\n");
        shell = new Shell(folder);
        shell.environment.put("JAVA_HOME", folder.resolve("jdk").toString());
        shell.environment.put("PATH", folder.resolve("tools") + ":" + System.getenv("PATH"));
    }

    @AfterEach
    void endProcesses() {
        shell.close();
    }

    @Test
    void buildsWithProgressOnStandardErrorAndThenBecomesTheJvm() throws Exception {
        Shell.Running running = shell.start("./headgate", "check", "my file.yaml", "*");
        Shell.Ended ended = running.end();

        assertThat(ended.err()).contains("[7/7] cli").doesNotContain("INFO");
        assertThat(ended.out().lines())
                .startsWith(String.valueOf(running.process().pid()))
                .contains("-Dheadgate.launcher=" + checkout.resolve("headgate"))
                .contains("-XX:-AOTAdapterCaching", "-Dsun.net.inetaddr.ttl=0")
                .endsWith("headgate.cli.Main", "check", "my file.yaml", "*");
    }

    @Test
    void buildsAgainOnlyWhenASourceIsNewer() throws Exception {
        shell.run("./headgate");
        assertThat(shell.run("./headgate").err()).isEmpty();

        Files.setLastModifiedTime(checkout.resolve("cli/target/built"), FileTime.fromMillis(0));
        shell.run("./headgate");

        assertThat(Files.readAllLines(checkout.resolve("builds"))).hasSize(2);
    }

    @Test
    void severalAtOnceShareOneBuild() throws Exception {
        List<Shell.Running> all =
                List.of(shell.start("./headgate"), shell.start("./headgate"), shell.start("./headgate"));

        for (Shell.Running running : all) {
            assertThat(running.end().out()).contains("headgate.cli.Main");
        }
        assertThat(Files.readAllLines(checkout.resolve("builds"))).hasSize(1);
    }

    @Test
    void aFailedBuildShowsMavensErrorsAndRunsNothing() throws Exception {
        script("tools/mvn", "echo '[INFO] noise'; echo '[ERROR] Main.java: broken'; exit 1");

        Shell.Ended ended = shell.run("./headgate");

        assertThat(ended.status()).isEqualTo(1);
        assertThat(ended.out()).isEmpty();
        assertThat(ended.err()).contains("Main.java: broken", "build.log").doesNotContain("noise");
    }

    @Test
    void saysWhenMavenIsMissing() throws Exception {
        Files.delete(folder.resolve("tools/mvn"));
        shell.run("sh", "-c", "ln -s \"$(command -v readlink)\" tools/");
        shell.environment.put("PATH", folder.resolve("tools").toString());

        Shell.Ended ended = shell.run("./headgate");

        assertThat(ended.status()).isEqualTo(1);
        assertThat(ended.err().lines()).singleElement().asString().contains("needs Maven");
    }

    @Test
    void theUsersCollectorAndHeapReplaceOursAndComeLast() throws Exception {
        assertThat(arguments("run")).contains("-XX:+UseSerialGC", "-Xms64m");

        shell.environment.put("JAVA_OPTS", "-XX:+UseZGC  -Xmx48m");

        assertThat(arguments("run"))
                .doesNotContain("-XX:+UseSerialGC", "-Xms64m")
                .endsWith("-XX:+UseZGC", "-Xmx48m", "headgate.cli.Main", "run");
    }

    @ParameterizedTest
    @CsvSource({
        "run, 3, , false",
        "check, 3, , true",
        "run, 16, -XX:ActiveProcessorCount=2, true",
        "run, 2, -XX:ActiveProcessorCount=12, false"
    })
    void aGatewayWithOverTwoCpusIsNotHeldToTheSerialCollector(String command, int cpus, String flag, boolean serial)
            throws Exception {
        script("tools/nproc", "echo " + cpus);
        shell.environment.put("JAVA_OPTS", Objects.toString(flag, ""));

        assertThat(arguments(command).contains("-XX:+UseSerialGC")).isEqualTo(serial);
    }

    @Test
    void eachEngineStartsFromItsOwnCache() throws Exception {
        Files.writeString(folder.resolve("headgate.yaml"), "engine: Reactive\n");
        Files.writeString(folder.resolve("other.yaml"), "engine: loom # or reactive\n");

        assertThat(cache("run")).endsWith("-reactive.aot");
        assertThat(cache("run", "--listen", "80")).endsWith("-reactive.aot");
        assertThat(cache("run", "other.yaml")).endsWith("-loom.aot");
        assertThat(cache("run", "other.yaml", "--engine=reactive")).endsWith("-reactive.aot");
        assertThat(cache("run", "--engine", "loom", "headgate.yaml")).endsWith("-loom.aot");
        assertThat(cache("run", "--to", "9000")).endsWith("-loom.aot");
    }

    @Test
    void aCacheOfOtherJarsOrAnotherJdkIsNotUsed() throws Exception {
        Path jar = checkout.resolve("cli/target/lib/cli-1.0.jar");
        assertThat(cache("check")).isNotEmpty();

        Files.setLastModifiedTime(jar, FileTime.from(Instant.now().plusSeconds(3600)));
        assertThat(cache("check")).isEmpty();

        Files.setLastModifiedTime(Files.writeString(jar, "JAR\n"), FileTime.fromMillis(0));
        assertThat(cache("check")).isEmpty();

        shell.run("./headgate", "aot");
        assertThat(cache("check")).isNotEmpty();

        Files.writeString(folder.resolve("jdk/release"), "JAVA_VERSION=\"25.0.2\"\n");
        assertThat(cache("check")).isEmpty();
    }

    @Test
    void cachesCanBeTurnedOff() throws Exception {
        shell.environment.put("HEADGATE_AOT", "off");

        assertThat(cache("run")).isEmpty();
        assertThat(checkout.resolve("cli/target/aot")).doesNotExist();
    }

    private String cache(String... words) throws Exception {
        return arguments(words).stream()
                .filter(argument -> argument.startsWith("-XX:AOTCache="))
                .findFirst()
                .orElse("");
    }

    private List<String> arguments(String... words) throws Exception {
        Shell.Ended ended = shell.run(("./headgate " + String.join(" ", words)).split(" "));
        assertThat(ended.status()).as(ended.err()).isZero();
        return ended.out().lines().toList();
    }

    private void script(String name, String body) throws IOException {
        Path file = folder.resolve(name);
        Files.createDirectories(file.getParent());
        Files.writeString(file, "#!/bin/sh\n" + body);
        Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rwx------"));
    }
}
