package headgate.perf;

import headgate.perf.load.Request;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.api.lowlevel.Compose;
import org.snakeyaml.engine.v2.exceptions.Mark;
import org.snakeyaml.engine.v2.exceptions.MarkedYamlEngineException;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;
import org.snakeyaml.engine.v2.nodes.MappingNode;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.NodeTuple;
import org.snakeyaml.engine.v2.nodes.ScalarNode;
import org.snakeyaml.engine.v2.nodes.SequenceNode;

/**
 * Reads a weighted list of requests. A mistake is an {@link IllegalArgumentException} that names its line and quotes no
 * value, since a value may be a secret.
 */
final class RequestFile {
    private static final int MAX_BYTES = 16 << 20;
    private static final int MAX_REQUESTS = 10_000;
    private static final List<String> KEYS = List.of("path", "weight", "method", "headers", "body", "body-file");

    private RequestFile() {}

    static List<Request> read(Path file) {
        if (!(parse(file).orElse(null) instanceof SequenceNode list)
                || list.getValue().isEmpty()) {
            throw new IllegalArgumentException(file + " must be a list of requests, such as `- {path: /a, weight: 3}`");
        }
        List<Request> requests = new ArrayList<>();
        long bodyBytes = 0;
        for (Node entry : list.getValue()) {
            try {
                requests.add(request(entry, file));
            } catch (IllegalArgumentException e) {
                throw new IllegalArgumentException(place(file, entry.getStartMark()) + e.getMessage(), e);
            }
            bodyBytes += requests.getLast().body().length();
            if (requests.size() > MAX_REQUESTS || bodyBytes > MAX_BYTES) {
                throw new IllegalArgumentException(file + " has over 10,000 requests, or over 16 MiB of bodies");
            }
        }
        return requests;
    }

    static byte[] bytes(Path file) {
        try (InputStream in = Files.newInputStream(file)) {
            byte[] bytes = in.readNBytes(MAX_BYTES + 1);
            if (bytes.length > MAX_BYTES) {
                throw new IllegalArgumentException(file + " is larger than 16 MiB");
            }
            return bytes;
        } catch (IOException e) {
            throw new IllegalArgumentException(file + " is not a file that can be read", e);
        }
    }

    static String method(Optional<String> given, boolean hasBody) {
        return given.map(name -> name.strip().toUpperCase(Locale.ROOT)).orElse(hasBody ? "POST" : "GET");
    }

    private static Optional<Node> parse(Path file) {
        try {
            return new Compose(
                            LoadSettings.builder().setCodePointLimit(MAX_BYTES).build())
                    .composeInputStream(new ByteArrayInputStream(bytes(file)));
        } catch (MarkedYamlEngineException e) {
            throw new IllegalArgumentException(place(file, e.getProblemMark()) + "not YAML: " + e.getProblem(), e);
        } catch (YamlEngineException e) {
            throw new IllegalArgumentException(file + ": not YAML: " + e.getMessage(), e);
        }
    }

    private static Request request(Node entry, Path file) {
        Map<String, Node> keys = new HashMap<>();
        for (NodeTuple pair : pairs(entry, "a request")) {
            String key = text(pair.getKeyNode(), "a key");
            if (!KEYS.contains(key)) {
                throw new IllegalArgumentException("'" + key + "' is not one of " + KEYS);
            }
            if (keys.put(key, pair.getValueNode()) != null) {
                throw new IllegalArgumentException(key + " is given twice");
            }
        }
        if (keys.containsKey("body") && keys.containsKey("body-file")) {
            throw new IllegalArgumentException("a request has either body or body-file");
        }
        Optional<String> body = text(keys, "body")
                .map(text -> text.getBytes(StandardCharsets.UTF_8))
                .or(() -> text(keys, "body-file").map(name -> bytes(file.resolveSibling(name))))
                .map(Request::bodyOf);
        return new Request(
                method(text(keys, "method"), body.isPresent()),
                text(keys, "path").orElseThrow(() -> new IllegalArgumentException("a request needs a path")),
                Optional.ofNullable(keys.get("headers"))
                        .map(RequestFile::headers)
                        .orElse(List.of()),
                body.orElse(""),
                text(keys, "weight").map(RequestFile::weight).orElse(1.0));
    }

    private static List<Request.Header> headers(Node headers) {
        return pairs(headers, "headers").stream()
                .map(pair -> new Request.Header(
                        text(pair.getKeyNode(), "a header's name"),
                        text(pair.getValueNode(), "a header's value").strip()))
                .toList();
    }

    /** Only the proportions matter, so 30% is 30. */
    private static double weight(String text) {
        try {
            return Double.parseDouble(text.replaceFirst("%$", ""));
        } catch (NumberFormatException e) {
            throw new IllegalArgumentException("the weight must be a number", e);
        }
    }

    private static List<NodeTuple> pairs(Node node, String what) {
        if (node instanceof MappingNode mapping) {
            return mapping.getValue();
        }
        throw new IllegalArgumentException(what + " must be written as {key: value, ...}");
    }

    private static Optional<String> text(Map<String, Node> keys, String key) {
        return Optional.ofNullable(keys.get(key)).map(node -> text(node, key));
    }

    private static String text(Node node, String what) {
        if (node instanceof ScalarNode scalar) {
            return scalar.getValue();
        }
        throw new IllegalArgumentException(what + " must be text; put it in quotes");
    }

    private static String place(Path file, Optional<Mark> mark) {
        return file + mark.map(at -> ":" + (at.getLine() + 1)).orElse("") + ": ";
    }
}
