package headgate.perf;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import headgate.perf.load.Request;
import headgate.perf.load.Request.Header;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import picocli.CommandLine;

class RequestOptionsTest {
    @TempDir
    Path folder;

    @Test
    void aBodyMakesAPost() {
        assertThat(requests("/a?b", "--header", "X-Key:  k:1 ", "--body", "é"))
                .containsExactly(new Request("POST", "/a?b", List.of(new Header("X-Key", "k:1")), "Ã©", 1));
    }

    @Test
    void aBodyMayBeAFilesBytes() throws Exception {
        Path file = Files.write(folder.resolve("body"), new byte[] {0, -1});

        assertThat(requests("", "--method", "put", "--body", "@" + file))
                .containsExactly(new Request("PUT", "/", List.of(), "\0ÿ", 1));
    }

    @Test
    void readsTheManualsFileAsAnEditorMaySaveIt() throws Exception {
        String manual = Files.readString(Path.of("../docs/performance.md"));
        String example = manual.split("```yaml\n# requests.yaml\n", 2)[1].split("```", 2)[0];
        Files.writeString(folder.resolve("photo.jpg"), "jpeg");
        Path file = Files.writeString(folder.resolve("requests.yaml"), "\uFEFF" + example.replace("\n", "\r\n"));
        Header common = new Header("content-type", "a/b");

        assertThat(requests("", "--requests", file.toString(), "--header", "content-type: a/b"))
                .containsExactly(
                        new Request("GET", "/search?q=a", List.of(common), "", 90),
                        new Request(
                                "POST",
                                "/orders",
                                List.of(new Header("Content-Type", "application/json")),
                                "{\"item\": 7}",
                                9),
                        new Request("PUT", "/photos/1", List.of(common), "jpeg", 1));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            - {path: /a, wieght: 2} | :2: 'wieght' is not one of
            - {path: /a, weight: 0} | :2: the weight must be a number above 0
            - {path: /a, weight: secret} | :2: the weight must be a number
            - {path: /a, path: /b} | :2: path is given twice
            - {method: GET} | :2: a request needs a path
            - {path: secret} | :2: the path must start with /
            - {path: /a, body: {secret: 1}} | :2: body must be text
            - {path: /a, body-file: nowhere} | nowhere is not a file
            - {path: /a, headers: {A: "secret\\r\\nB: c"}} | :2: the value of A has a line break
            - /secret | :2: a request must be written as
            - {body: secret | not YAML
            """)
    void namesTheLineOfAMistakeAndQuotesNoValue(String entry, String message) throws Exception {
        Path file = Files.writeString(folder.resolve("requests.yaml"), "- {path: /}\n" + entry);

        assertThatThrownBy(() -> requests("", "--requests", file.toString()))
                .hasMessageContaining(message)
                .hasMessageNotContaining("secret");
    }

    private static List<Request> requests(String target, String... arguments) {
        RequestOptions options = new RequestOptions();
        new CommandLine(options).setExpandAtFiles(false).parseArgs(arguments);
        return options.requests(URI.create("http://127.0.0.1:1" + target));
    }
}
