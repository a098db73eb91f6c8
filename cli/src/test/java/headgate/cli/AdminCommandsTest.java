package headgate.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import headgate.core.config.EngineKind;
import headgate.core.config.yaml.Addresses;
import headgate.core.config.yaml.ConfigFile;
import headgate.core.process.RunningGateway;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AdminCommandsTest {
    private static final String YAML = """
            listen: 127.0.0.1:0
            admin: 127.0.0.1:0
            pools:
              shop:
                servers: [http://127.0.0.1:9000]
                limit: {policy: semaphore, max-concurrent: 1200}
            routes:
              - {name: reports, path: /reports, pool: shop, limit: {policy: gradient}}
            """;

    private final StringWriter out = new StringWriter();
    private final StringWriter err = new StringWriter();
    private Path file;
    private RunningGateway gateway;
    private String admin;

    @BeforeEach
    void start(@TempDir Path directory) throws Exception {
        file = Files.writeString(directory.resolve("headgate.yaml"), YAML);
        ConfigFile source = new ConfigFile(file);
        gateway = RunningGateway.start(source, source.load(), Engines.load(EngineKind.LOOM));
        admin = Addresses.print(gateway.adminAddress());
    }

    @AfterEach
    void stop() {
        gateway.close();
    }

    private int run(String... args) {
        return Main.commandLine()
                .setOut(new PrintWriter(out))
                .setErr(new PrintWriter(err))
                .execute(args);
    }

    @Test
    void statusShowsLimitsAndServers() {
        assertThat(run("status", "--admin", admin)).isZero();
        assertThat(out.toString())
                .contains("ready, loom engine", "Pool shop", "1,200 (policy semaphore), 0 in flight, 0 queued")
                .contains("http://127.0.0.1:9000 healthy", "reports: ", "last move: ");
    }

    @Test
    void aBadFileIsStatus2AndShowsUntilItIsMended() throws Exception {
        Files.writeString(file, YAML.replace("1200", "many"));
        assertThat(run("reload", "--admin", admin)).isEqualTo(2);
        assertThat(err.toString()).contains("headgate.yaml:6:", "many", "Nothing was changed");
        assertThat(run("status", "--admin", admin)).isZero();
        assertThat(out.toString()).contains("rejected", "many");

        Files.writeString(file, YAML.replace("1200", "7"));
        assertThat(run("reload", "--admin", admin)).isZero();
        assertThat(out.toString()).contains("Reloaded, generation ");
        assertThat(gateway.gateway().status().pools().getFirst().limit().limit())
                .isEqualTo(7);
    }

    @Test
    void theTokenIsSentAndNeverPrinted() throws Exception {
        Files.writeString(file, YAML + "admin-token: the-right-token-1234\n");
        gateway.gateway().reload();
        assertThat(new AdminClient(gateway.adminAddress(), "the-right-token-1234\n")
                        .status()
                        .path("engine")
                        .asString())
                .isEqualTo("loom");
        assertThatThrownBy(new AdminClient(gateway.adminAddress(), null)::status)
                .hasMessageContaining("put it in HEADGATE_TOKEN");
        assertThatThrownBy(new AdminClient(gateway.adminAddress(), "guess")::reload)
                .hasMessageContaining("does not accept")
                .hasMessageNotContaining("guess");
    }

    @Test
    void theProxyPortIsNotMistakenForTheAdminPort() {
        assertThat(run("status", "--admin", Addresses.print(gateway.proxyAddress())))
                .isEqualTo(1);
        assertThat(err.toString()).contains("does not answer like Headgate's admin port (status 404)");
    }

    @Test
    void aGatewayThatHasEndedIsStatus1() {
        gateway.close();
        assertThat(run("reload", "--admin", admin)).isEqualTo(1);
        assertThat(err.toString()).contains("no gateway answers at " + admin).hasLineCount(1);
    }

    @Test
    void aBadAddressIsStatus2() {
        assertThat(run("status", "--admin", "localhost")).isEqualTo(2);
        assertThat(err.toString()).contains("--admin 'localhost' has no port");
    }
}
