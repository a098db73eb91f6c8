package headgate.contract.harness;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Builds a file from lines such as {@code pools.app.limit: {policy: none}}. A later line replaces an earlier one. */
final class Settings {
    private final Map<String, Settings> children = new LinkedHashMap<>();
    private String value = "";

    static String yaml(List<String> lines) {
        Settings root = new Settings();
        for (String line : lines) {
            String[] pathAndValue = line.split(": ", 2);
            Settings node = root;
            for (String key : pathAndValue[0].split("\\.", -1)) {
                node = node.children.computeIfAbsent(key, _ -> new Settings());
            }
            node.children.clear();
            node.value = pathAndValue[1].replace('\n', ' ');
        }
        return root.write("");
    }

    private String write(String indent) {
        return children.entrySet().stream()
                .map(child -> indent + child.getKey() + ": " + child.getValue().value + "\n"
                        + child.getValue().write(indent + "  "))
                .collect(Collectors.joining());
    }
}
