package headgate.core.config.yaml;

import headgate.core.config.Config;
import headgate.core.config.ConfigException;
import headgate.core.config.ConfigSource;
import headgate.core.config.Overrides;
import headgate.limits.internal.yaml.Document;
import headgate.limits.internal.yaml.Node;
import headgate.limits.internal.yaml.Place;
import headgate.limits.internal.yaml.YamlException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The configuration of {@code run --to}: one pool named {@code default}, and no file. */
public record ServerFlags(List<String> servers, Overrides overrides) implements ConfigSource {
    private static final Place FLAG = Place.flag("--to");
    private static final String TOKEN_VARIABLE = "HEADGATE_TOKEN";

    @Override
    public Config load() throws ConfigException {
        List<Node> urls =
                servers.stream().<Node>map(url -> new Node.Text(FLAG, url)).toList();
        Node tree = under("pools", under("default", under("servers", new Node.Items(FLAG, urls))));
        Document document = Document.of(tree, Map.of());
        String token = System.getenv(TOKEN_VARIABLE);
        if (token != null && !token.isBlank()) {
            document.root().override("admin-token", new Node.Text(Place.flag(TOKEN_VARIABLE), token));
        }
        try {
            return new Reading(document, overrides, Path.of("")).config();
        } catch (YamlException e) {
            throw new ConfigException(e.errors());
        }
    }

    @Override
    public @Nullable Path file() {
        return null;
    }

    private static Node under(String key, Node value) {
        return new Node.Keys(FLAG, Map.of(key, new Node.Entry(FLAG, value)));
    }
}
