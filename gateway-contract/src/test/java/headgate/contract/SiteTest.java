package headgate.contract;

import static headgate.contract.harness.Http.CHUNKED;
import static headgate.contract.harness.Http.LAST_CHUNK;
import static headgate.contract.harness.Http.chunk;
import static headgate.contract.harness.Http.get;
import static headgate.contract.harness.Http.head;
import static headgate.contract.harness.Http.length;
import static headgate.contract.harness.Http.noise;
import static headgate.contract.harness.Http.post;
import static headgate.contract.harness.Http.request;
import static org.assertj.core.api.Assertions.assertThat;

import headgate.contract.harness.Head;
import headgate.contract.harness.Http;
import headgate.contract.harness.Ports;
import headgate.contract.harness.TlsContract;
import headgate.contract.harness.Wire;
import headgate.core.config.ConfigException;
import headgate.core.config.yaml.ConfigFile;
import io.netty.pkitesting.X509Bundle;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Runs the manual's files, with only their addresses changed. */
class SiteTest extends TlsContract {
    private final int plainPort = Ports.free();

    @BeforeEach
    void installCertificates() throws IOException {
        X509Bundle identity = AUTHORITY.issue("site");
        Files.createDirectory(folder.resolve("tls"));
        for (String name : List.of("tls/fullchain.pem", "shop.crt", "blog.crt")) {
            replace(folder.resolve(name), identity.getCertificatePathPEM());
        }
        for (String name : List.of("tls/privkey.pem", "shop.key", "blog.key")) {
            replace(folder.resolve(name), identity.getPrivateKeyPEM());
        }
    }

    @Test
    void theSiteThatComesFromNginx() throws IOException {
        server.answer(exchange -> {
            String body = exchange.request().head().value("Content-Length") + " ".repeat(1000);
            exchange.finish(
                    Http.status(200, "Server: gunicorn", "Content-Type: text/html", length(body.length())) + body);
        });
        startFrom(replace(file(), example("from-nginx.md")));
        try (Wire plain = Wire.to(plainPort)) {
            assertThat(plain.fetch(get("/a?b")).head().value("Location"))
                    .isEqualTo("https://shop.test:" + proxyPort + "/a?b");
        }

        String upload = noise(2_000_000);
        List<Wire> slow = Stream.generate(() -> connectWithTls().send(request("POST", "/upload", CHUNKED) + chunk("a")))
                .limit(5)
                .toList();
        Wire client = connectWithTls();
        Head page = client.fetch(get("/", "Accept-Encoding: gzip")).head();
        assertThat(page.value("Content-Encoding")).isEqualTo("gzip");
        assertThat(page.names()).contains("strict-transport-security").doesNotContain("server");
        assertThat(slow.getFirst().fetch(chunk(upload) + LAST_CHUNK).body()).startsWith("2000001 ");
        slow.forEach(Wire::close);

        assertThat(client.fetch(head("GET /a HTTP/1.1", "Host: www.example.com"))
                        .head()
                        .value("Location"))
                .isEqualTo("https://example.com/a");
        client.fetch(get("/admin/")).assertOwn(403, "forbidden");
        assertThat(Stream.generate(() -> connectWithTls()
                                .fetch(post("/accounts/login/", "guess"))
                                .status())
                        .limit(20))
                .startsWith(200, 200, 200, 200, 200)
                .contains(429);
        assertThat(client.fetch(get("/accounts/login/")).status()).isEqualTo(200);
        client.fetch(request("POST", "/", length(upload.length()))).assertOwn(413, "body-too-large");
    }

    @Test
    void theListenersOfTheManualAreValid() throws IOException, ConfigException {
        assertThat(new ConfigFile(replace(file(), example("listeners.md")))
                        .load()
                        .listeners())
                .hasSize(3);
    }

    private String example(String page) throws IOException {
        return Files.readString(Path.of("../docs", page))
                        .replaceFirst("(?s).*?```yaml\n(.*?)```.*", "$1")
                        .replace("0.0.0.0:80'", plainPort + "'")
                        .replace("0.0.0.0:443'", proxyPort + "'")
                        .replace("unix:/run/shop/app.sock", server.url())
                        .replace("access-log: stdout", "")
                + "\nengine: " + engineName() + "\nadmin: " + adminPort;
    }
}
