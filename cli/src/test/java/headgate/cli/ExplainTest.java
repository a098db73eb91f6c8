package headgate.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Explains requests against the file that docs/routing.md begins with. */
class ExplainTest {
    private final StringWriter out = new StringWriter();
    private String manual;
    private Path file;

    @BeforeEach
    void saveTheManualsFile(@TempDir Path folder) throws IOException {
        manual = Files.readString(Path.of("../docs/routing.md"));
        file = Files.writeString(
                folder.resolve("headgate.yaml"), find("```yaml\n(.*?)```").group(1));
    }

    private Matcher find(String pattern) {
        Matcher found = Pattern.compile(pattern, Pattern.DOTALL).matcher(manual);
        assertThat(found.find()).isTrue();
        return found;
    }

    private int explain(String... args) {
        return Main.commandLine()
                .setOut(new PrintWriter(out))
                .setErr(new PrintWriter(out))
                .execute(Stream.concat(Stream.of("check", file.toString(), "--explain"), Stream.of(args))
                        .toArray(String[]::new));
    }

    @Test
    void printsWhatTheManualShows() {
        Matcher example = find("--explain '([^']*)'\n(.*?)```");

        assertThat(explain(example.group(1))).isZero();
        assertThat(out).hasToString(example.group(2));
    }

    @Test
    void showsTheRedirectToHttpsBuffersAndCompression() throws IOException {
        Files.writeString(file, """
                listen: {address: 80, redirect-to-https: true, https-port: 443}
                compress: true
                pools: {app: {servers: 9000, buffer: {request: 1m}}}
                """);

        explain("http://example.com/");
        assertThat(out).hasToString("308 to HTTPS, on the listener 127.0.0.1:80\n");
        explain("https://example.com/");
        assertThat(out.toString()).contains("gzip, for text", "request 1MiB, response 0B");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            www.example.com/a?b#c | --client=::1            | 0 | 308 to https://example.com/a?b
            /ADMIN                | --client=192.0.2.7      | 0 | 192.0.2.7 is allowed
            /admin                | -HX-Forwarded-For:192.0.2.7 | 0 | 127.0.0.1 gets 403
            POST /login           | --client=::1            | 0 | 6/m, burst 5, by client-ip
            GET /                 | --header=x-canary: yes  | 0 | route '/ X-Canary' matches
            GET /                 | --header=x-canary: no   | 0 | the header x-canary has another value
            GET /                 | --client=::1            | 0 | canary, for 10 in 100 requests
            GET /a/../admin       | --client=::1            | 0 | 400 bad-request
            GET a b               | --client=::1            | 2 | takes a request such as
            GET /                 | --header=junk           | 2 | NAME: VALUE
            GET /                 | --client=me             | 2 | takes an IP address
            """)
    void saysWhatARequestMeets(String request, String option, int status, String expected) {
        assertThat(explain(request, option)).isEqualTo(status);
        assertThat(out.toString()).contains(expected);
    }
}
