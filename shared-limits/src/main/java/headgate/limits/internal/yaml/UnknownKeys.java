package headgate.limits.internal.yaml;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Compares what was written with what was asked for. It runs last, when every section's keys are known. */
final class UnknownKeys {
    private static final Pattern KEY_WITH_VALUE = Pattern.compile("([^:=]++)[:=].*", Pattern.DOTALL);

    private UnknownKeys() {}

    static void report(Section section, Findings errors) {
        Node value = section.written.value();
        if (value instanceof Node.Text || value instanceof Node.Items) {
            String subject = section.name.isEmpty() ? "" : section.name + ": ";
            String found = value instanceof Node.Items ? "a list" : "one value";
            String keys = section.known.isEmpty()
                    ? "; write each name as a key, with its settings under it"
                    : "; the keys are: " + String.join(", ", section.known);
            errors.add(value.place(), subject + "expected 'key: value' pairs, not " + found + keys);
            return;
        }
        Set<String> meant = new HashSet<>();
        for (Map.Entry<String, Node.Entry> entry : section.entries.entrySet()) {
            if (!section.known.contains(entry.getKey())) {
                errors.add(entry.getValue().place(), explain(entry.getKey(), section, meant));
            }
        }
        section.missing.forEach((key, message) -> {
            if (!meant.contains(key)) {
                errors.add(section.written.place(), message);
            }
        });
        section.children.forEach(child -> report(child, errors));
    }

    private static String explain(String key, Section section, Set<String> meant) {
        Matcher joined = KEY_WITH_VALUE.matcher(key);
        if (joined.matches()) {
            // The rest is a value, and may be a secret.
            meant.add(joined.group(1));
            return "write a colon and a space after " + Spelling.quote(joined.group(1));
        }
        String unknown = "unknown key " + Spelling.quote(key) + "; ";
        String nearest = Spelling.nearest(key, section.known);
        if (nearest != null && !section.entries.containsKey(nearest)) {
            meant.add(nearest);
        } else {
            String home = homeOf(key, section);
            if (home != null) {
                return unknown + "it belongs " + home;
            }
        }
        return unknown + Spelling.suggest(key, section.known);
    }

    /** A key that is known a little above or below was indented wrongly. */
    private static @Nullable String homeOf(String key, Section section) {
        List<Section> near = new ArrayList<>(section.children);
        for (Section above = section.parent; above != null; above = above.parent) {
            near.add(above);
        }
        section.children.forEach(child -> near.addAll(child.children));
        for (Section other : near) {
            if (other.known.contains(key)) {
                return other.parent == null ? "at the top level" : "under " + Spelling.quote(other.name);
            }
        }
        return null;
    }
}
