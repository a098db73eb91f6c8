package headgate.core.http;

import headgate.limits.internal.yaml.Spelling;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A header's value with placeholders, such as {@code {client-ip}}. What is filled in is never searched for further
 * placeholders, and cannot end the line. Other braces are text, so JSON needs no escape.
 */
public final class Template {
    private interface Part {
        String of(ClientRequest request, Forwarding forwarding);
    }

    private static final String NAME = "[A-Za-z][\\w-]*+(?::[\\w-]++)?";
    private static final Pattern PLACEHOLDER = Pattern.compile("\\{(\\{" + NAME + "})}|\\{(" + NAME + ")}");
    private static final String HEADER = "header:";
    private static final Map<String, Part> KNOWN = new TreeMap<>(Map.of(
            "client-ip", (_, forwarding) -> forwarding.client(),
            "scheme", (_, forwarding) -> forwarding.proto(),
            "request-id", (_, forwarding) -> forwarding.requestId(),
            "host", (request, _) -> Syntax.hostName(Objects.requireNonNullElse(request.host(), "")),
            "method", (request, _) -> request.head().method(),
            "path", (request, _) -> request.originForm().split("\\?", 2)[0],
            "query", (request, _) -> query(request.originForm())));

    private final List<Part> parts = new ArrayList<>();
    private final boolean fixed;

    /** @throws IllegalArgumentException with the rest of a sentence about the text */
    public Template(String text) {
        Matcher found = PLACEHOLDER.matcher(text);
        int done = 0;
        for (; found.find(); done = found.end()) {
            addText(text.substring(done, found.start()));
            if (found.group(1) != null) {
                addText(found.group(1));
            } else {
                parts.add(placeholder(found.group(2)));
            }
        }
        addText(text.substring(done));
        fixed = done == 0 && parts.size() == 1;
    }

    /** One char a byte. */
    public String fill(ClientRequest request, Forwarding forwarding) {
        if (fixed) {
            return parts.getFirst().of(request, forwarding);
        }
        StringBuilder value = new StringBuilder();
        for (Part part : parts) {
            // A malformed request gets an answer too, and its text has passed no check.
            part.of(request, forwarding).chars().filter(Template::fitsValue).forEach(c -> value.append((char) c));
        }
        return value.toString().strip();
    }

    private static boolean fitsValue(int c) {
        return (c >= ' ' && c != 0x7f && c <= 0xff) || c == '\t';
    }

    private void addText(String text) {
        if (!text.chars().allMatch(c -> c > 0xff || fitsValue(c))) {
            throw new IllegalArgumentException("has a line break or a control character; a header is one line");
        }
        String bytes = Syntax.bytesOf(text);
        if (!bytes.isEmpty()) {
            parts.add((_, _) -> bytes);
        }
    }

    private static Part placeholder(String name) {
        if (name.startsWith(HEADER)) {
            String header = name.substring(HEADER.length());
            return (request, forwarding) -> {
                List<String> lines = new ArrayList<>();
                forwarding.believed(request).forEach((each, value) -> {
                    if (each.equalsIgnoreCase(header)) {
                        lines.add(value);
                    }
                });
                return String.join(header.equalsIgnoreCase("Cookie") ? "; " : ", ", lines);
            };
        }
        Part known = KNOWN.get(name);
        if (known == null) {
            var choices = new TreeSet<>(KNOWN.keySet());
            choices.add(HEADER + "NAME");
            throw new IllegalArgumentException("has the unknown placeholder {" + name + "} (as text it is written {{"
                    + name + "}}); " + Spelling.suggest(name, choices));
        }
        return known;
    }

    private static String query(String target) {
        int mark = target.indexOf('?');
        return mark < 0 ? "" : target.substring(mark + 1);
    }
}
