package headgate.core.http;

import headgate.core.config.ConfigException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** The page that a browser gets in place of the problem body of a 5xx. */
public record ErrorPage(ByteBuffer html) {
    private static final int MAX_BYTES = 256 * 1024;

    public static @Nullable ErrorPage read(@Nullable Path file) throws ConfigException {
        if (file == null) {
            return null;
        }
        try (InputStream in = Files.newInputStream(file)) {
            byte[] bytes = in.readNBytes(MAX_BYTES + 1);
            if (bytes.length > MAX_BYTES) {
                throw new ConfigException(file + " is larger than 256KiB; an overloaded gateway sends this page often");
            }
            return new ErrorPage(ByteBuffer.wrap(bytes).asReadOnlyBuffer());
        } catch (IOException e) {
            throw new ConfigException(file + " cannot be read: " + e);
        }
    }

    /** The problem, with this page as its body if the client asks for HTML by name. */
    public OwnAnswer inPlaceOf(OwnAnswer problem, ClientRequest request) {
        if (problem.status() < 500) {
            return problem;
        }
        boolean wanted = Accepts.of(request.head(), "Accept", "text/html") == Accepts.Verdict.WANTED;
        ByteBuffer body = wanted ? html : problem.body();
        Fields fields = sink -> {
            problem.fields()
                    .forEach((name, value) -> sink.add(
                            name,
                            switch (name) {
                                case "Content-Type" -> wanted ? "text/html; charset=utf-8" : value;
                                case "Content-Length" -> Integer.toString(body.remaining());
                                default -> value;
                            }));
            sink.add("Vary", "Accept");
        };
        return new OwnAnswer(problem.status(), fields, body);
    }
}
