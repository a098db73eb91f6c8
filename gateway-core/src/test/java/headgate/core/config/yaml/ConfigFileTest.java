package headgate.core.config.yaml;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import headgate.core.config.ConfigException;
import headgate.core.config.Overrides;
import headgate.core.config.PoolConfig;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.Base64;
import java.util.stream.Stream;
import javax.net.ssl.TrustManagerFactory;
import javax.net.ssl.X509TrustManager;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Files as editors, programs and accidents leave them. */
class ConfigFileTest {
    private static final String CLEAN = """
            # Größe 😀
            pools:
              app:
                servers: [http://127.0.0.1:9000]
                balance: round-robin
                limit:
                  policy: semaphore
                  max-concurrent: 16
                  queue:
                    timeout: 2s
            """;

    @TempDir
    Path folder;

    static Stream<String> spellings() {
        return Stream.of(
                "\uFEFF" + CLEAN.replace("\n", "\r\n"),
                CLEAN.replace("\n", "\r"),
                CLEAN.strip(),
                CLEAN.indent(3),
                CLEAN.replace("2s", "2 s").replace(' ', '\u00A0'),
                "%YAML 1.2\n---\n" + CLEAN + "...\n---\n# the end\n",
                CLEAN.replace(": ", ":\t").replace("\n", " \t\n\t\n"),
                CLEAN.replace("semaphore", "Semaphore").replace("round-robin", "ROUND_ROBIN"),
                CLEAN.replace("16", "' 16 '").replace("2s", "2000 ms"),
                CLEAN.replace("16", "${HEADGATE_TEST_UNSET:-16}"),
                CLEAN.replace("[http://127.0.0.1:9000]", "HTTP://127.0.0.1:9000/"),
                CLEAN + "tls: null\naccess-log: off\nroutes:\n  # - {path: /}\n",
                """
                x-base: &base {policy: semaphore, max-concurrent: 1}
                x-more: &more {policy: none, queue: {timeout: 2s}}
                pools:
                  app:
                    servers: [9000]
                    balance: round-robin
                    limit:
                      max-concurrent: 16
                      <<: [*base, *more]
                """,
                """
                {
                \t"$schema":"headgate.schema.json",
                \t"pools":{"app":{"servers":["http:\\/\\/127.0.0.1:9000"],"balance":"round-robin","health":null,
                \t\t"limit":{"policy":"semaphore","max-concurrent":16.0,"queue":{"timeout":"2s"}}}}
                }
                """);
    }

    @ParameterizedTest
    @MethodSource("spellings")
    void ordinarySpellingsReadAlike(String text) throws Exception {
        assertThat(saved(text.getBytes(UTF_8)).load()).isEqualTo(ConfigFile.parse(CLEAN));
    }

    @Test
    void readsUtf16WithItsMark() throws Exception {
        assertThat(saved(CLEAN.getBytes(UTF_16)).load()).isEqualTo(ConfigFile.parse(CLEAN));
    }

    @Test
    void otherEncodingsAreRefusedAtTheFirstBadByte() throws Exception {
        assertThatThrownBy(saved((Yaml.POOL + "# Größe\n").getBytes(ISO_8859_1))::load)
                .hasMessageEndingWith(".yaml:2:5: this is not UTF-8; save the file as UTF-8");
    }

    @Test
    void aFilePaddedWithZerosByACrashIsRefused() throws Exception {
        assertThatThrownBy(saved((Yaml.POOL + "\0\0\0").getBytes(UTF_8))::load)
                .hasMessageContaining(".yaml:2:1: the character U+0000");
    }

    @Test
    void aFileCutAnywhereIsReadOrRefusedWithItsPlace() throws IOException {
        String whole = Files.readString(Path.of("../examples/production.yaml"));
        for (int length = whole.indexOf("pools:"); length < whole.length(); length++) {
            try {
                assertThat(Yaml.read(whole.substring(0, length)).config().pools())
                        .containsOnlyKeys("shop");
            } catch (ConfigException e) {
                assertThat(e.errors()).isNotEmpty().allMatch(error -> error.matches("headgate.yaml:\\d+:\\d+: .+"));
            }
        }
    }

    @Test
    void aMissingFileOrAFolderIsNamed() {
        assertThatThrownBy(new ConfigFile(folder.resolve("a.yaml"))::load).hasMessageEndingWith("a.yaml: no such file");
        assertThatThrownBy(new ConfigFile(folder)::load).hasMessageStartingWith(folder + ": cannot be read");
    }

    @Test
    void sizeNestingAndAliasesAreBounded() throws Exception {
        StringBuilder doubling = new StringBuilder("x-0: &a0 [a]\n");
        for (int i = 1; i < 60; i++) {
            doubling.append("x-%d: &a%d [*a%d, *a%d]\n".formatted(i, i, i - 1, i - 1));
        }

        assertThatThrownBy(saved(new byte[(1 << 20) + 1])::load).hasMessageContaining("larger than 1MiB");
        assertThat(Yaml.errors("[".repeat(100_000))).singleElement().asString().contains("more than 32 levels");
        assertThat(Yaml.errors(doubling.toString())).singleElement().asString().contains("more than 200000 values");
        assertThat(Yaml.errors(Yaml.POOL + "trusted-proxies: [" + "a,".repeat(150) + "]"))
                .hasSize(101)
                .endsWith("and 50 more");
    }

    @Test
    void flagsWinOnEveryLoadAndReplaceWhatIsWrong() throws Exception {
        Path file = Files.writeString(folder.resolve("a.yaml"), Yaml.POOL + "listen: ${HEADGATE_TEST_UNSET}\n");
        ConfigFile source = new ConfigFile(file, new Overrides(null, "81", null));
        assertThat(source.load().listen().getPort()).isEqualTo(81);

        Files.writeString(file, Yaml.POOL + "listen: 82\nadmin: 83\n");

        assertThat(source.load().listen().getPort()).isEqualTo(81);
        assertThat(source.load().admin().getPort()).isEqualTo(83);
    }

    @Test
    void anAdminFlagBeyondLoopbackNeedsTheTokenToo() throws Exception {
        Path file = Files.writeString(folder.resolve("a.yaml"), Yaml.POOL);

        assertThatThrownBy(new ConfigFile(file, new Overrides(null, null, "0.0.0.0:9901"))::load)
                .hasMessageStartingWith("--admin: an admin address beyond loopback needs an admin-token");
    }

    @Test
    void pemFilesAreFoundBesideTheFileAndLoaded() throws Exception {
        TrustManagerFactory roots = TrustManagerFactory.getInstance("PKIX");
        roots.init((KeyStore) null);
        byte[] root = ((X509TrustManager) roots.getTrustManagers()[0]).getAcceptedIssuers()[0].getEncoded();
        Path ca = Files.writeString(
                folder.resolve("ca.pem"),
                "-----BEGIN CERTIFICATE-----\n" + Base64.getMimeEncoder().encodeToString(root)
                        + "\n-----END CERTIFICATE-----\n");
        String pool = "pools: {app: {servers: 'https://a', tls: {ca: ./ca.pem}}}\n";

        assertThat(saved(pool.getBytes(UTF_8)).load().pools().get("app").tls())
                .isEqualTo(new PoolConfig.Tls(ca, null, null));
        assertThatThrownBy(saved((pool + "tls: {cert: ca.pem, key: ca.pem}").getBytes(UTF_8))::load)
                .hasMessageContaining(".yaml:2:1: " + ca);
        assertThatThrownBy(saved((pool + "tls: {cert: ca.pem, key: b.pem}").getBytes(UTF_8))::load)
                .hasMessageEndingWith("looked for " + folder.resolve("b.pem"));
        assertThatThrownBy(saved(pool.replace("ca:", "cert:").getBytes(UTF_8))::load)
                .hasMessageContaining("'key' is missing");
    }

    private ConfigFile saved(byte[] bytes) throws IOException {
        return new ConfigFile(Files.write(folder.resolve("my gateway.yaml"), bytes));
    }
}
