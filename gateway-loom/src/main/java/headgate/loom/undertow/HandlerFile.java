package headgate.loom.undertow;

import headgate.core.config.ConfigException;
import io.undertow.Handlers;
import io.undertow.server.HttpHandler;
import io.undertow.server.handlers.builder.PredicatedHandler;
import io.undertow.server.handlers.builder.PredicatedHandlersParser;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Reads the {@code undertow-handlers} file with Undertow's own parser. */
public final class HandlerFile {
    private HandlerFile() {}

    /** The file's handlers, in front of {@code next}. */
    public static HttpHandler read(Path file, HttpHandler next) throws ConfigException {
        try {
            String text = Files.readString(file).replace("\uFEFF", "").replace("\r\n", "\n");
            ClassLoader loader = HandlerFile.class.getClassLoader();
            List<PredicatedHandler> handlers = PredicatedHandlersParser.parse(text, loader);
            return Handlers.predicates(handlers, next);
        } catch (IOException e) {
            throw new ConfigException(file + ": cannot be read as UTF-8 text: " + e.getMessage());
        } catch (RuntimeException e) {
            throw new ConfigException(describe(file, e));
        }
    }

    /** Undertow gives the reason, then the file as far as the mistake, then a caret under it. */
    private static String describe(Path file, RuntimeException mistake) {
        if (!(mistake instanceof IllegalArgumentException) || mistake.getMessage() == null) {
            // Some builders do not check their parameters, and the parser does not check for an early end.
            return file + ": a handler lacks a parameter that it needs, or a line is unfinished (" + mistake + ")";
        }
        List<String> lines = mistake.getMessage().lines().toList();
        String reason = lines.getFirst().replaceFirst("^UT\\d+: (Error parsing predicated handler string )?", "");
        if (lines.size() < 3 || !lines.getLast().endsWith("^")) {
            return file + ": " + reason;
        }
        int line = lines.size() - 2;
        return file + ":" + line + ":" + lines.getLast().length() + ": " + reason.replaceFirst(":$", "");
    }
}
