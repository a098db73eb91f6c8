package headgate.perf;

import headgate.perf.load.Request;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that say what {@code perf service} sends. */
final class RequestOptions {
    @Option(names = "--method", paramLabel = "NAME", description = "Default: GET, or POST with --body.")
    @Nullable
    String method;

    @Option(names = "--header", paramLabel = "'NAME: VALUE'", description = "Sent with every request. May be repeated.")
    List<String> headers = new ArrayList<>();

    @Option(names = "--body", paramLabel = "TEXT", description = "The body, or @FILE for a file's bytes.")
    @Nullable
    String body;

    @Option(
            names = "--requests",
            paramLabel = "FILE",
            description = "A YAML list of requests, each with a path, and any of weight, method, headers, body and"
                    + " body-file.")
    @Nullable
    Path file;

    /** Throws {@link IllegalArgumentException}, with words for the user. */
    List<Request> requests(URI to) {
        List<Request.Header> common = from(
                "--header", () -> headers.stream().map(Request.Header::parse).toList());
        String target = Request.get(to).target();
        Path listed = file;
        if (listed == null) {
            String text = Objects.requireNonNullElse(body, "");
            String bytes = from(
                    "--body",
                    () -> text.startsWith("@")
                            ? Request.bodyOf(RequestFile.bytes(Path.of(text.substring(1))))
                            : Request.bodyOf(text.getBytes(StandardCharsets.UTF_8)));
            String verb = RequestFile.method(Optional.ofNullable(method), body != null);
            return List.of(from("--method", () -> new Request(verb, target, common, bytes, 1)));
        }
        if (method != null || body != null || !target.equals("/")) {
            throw new IllegalArgumentException("--requests gives each method, path and body, so leave out --method,"
                    + " --body and the path of --to");
        }
        return from("--requests", () -> RequestFile.read(listed)).stream()
                .map(request -> request.orHeaders(common))
                .toList();
    }

    private static <T> T from(String option, Supplier<T> reading) {
        try {
            return reading.get();
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException(option + ": " + e.getMessage(), e);
        }
    }
}
