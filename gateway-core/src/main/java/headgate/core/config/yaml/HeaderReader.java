package headgate.core.config.yaml;

import headgate.core.config.HeaderRules;
import headgate.core.config.Secret;
import headgate.core.http.HeaderEdits;
import headgate.core.http.Syntax;
import headgate.core.http.Template;
import headgate.limits.internal.yaml.Form;
import headgate.limits.internal.yaml.Section;
import headgate.limits.internal.yaml.Spelling;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;

/** Reads header rules, and the headers that a route matches on. */
final class HeaderReader {
    private static final int MOST_HEADERS = 100;
    private static final Pattern NGINX_VARIABLE =
            Pattern.compile("\\$(remote_addr|host|http_\\w++|scheme|request_\\w++|proxy_\\w++|server_\\w++|uri)\\b");

    private HeaderReader() {}

    static HeaderRules request(Section parent) {
        return rules(parent, "request-headers", true);
    }

    static HeaderRules response(Section parent) {
        return rules(parent, "response-headers", false);
    }

    static Map<String, Secret> matches(Section route) {
        return values(route, "headers", HeaderReader::matchable, value -> {
            if (value.chars().anyMatch(c -> Character.isISOControl(c) && c != '\t')) {
                throw new IllegalArgumentException("has a line break or a control character; a header is one line");
            }
            return value;
        });
    }

    private static HeaderRules rules(Section parent, String key, boolean ofRequest) {
        Section rules = parent.optionalSection(key);
        if (rules == null) {
            return HeaderRules.NONE;
        }
        Map<String, Secret> set = values(rules, "set", name -> changeable(name, ofRequest), HeaderReader::template);
        Map<String, Secret> add = values(rules, "add", name -> changeable(name, false), HeaderReader::template);
        List<String> remove = rules.list("remove", Form.of(name -> changeable(name, false)));
        if (remove.size() > MOST_HEADERS) {
            rules.error("remove", "more than " + MOST_HEADERS + " headers");
        }
        set.forEach((name, value) -> {
            if (name.equalsIgnoreCase("Host")
                    && !value.reveal().replaceAll("\\{[^{}]*+}", "").matches("[\\w.:\\[\\]-]*+")) {
                rules.error("set", "Host must be a name with an optional port, such as shop.example.com");
            }
        });
        return new HeaderRules(set, add, remove);
    }

    /** A value that comes from a variable is printed as that variable, since it may be a credential. */
    private static Map<String, Secret> values(
            Section parent, String key, UnaryOperator<String> checkName, UnaryOperator<String> checkValue) {
        Map<String, Secret> values = new LinkedHashMap<>();
        Section section = parent.optionalSection(key);
        if (section == null) {
            return values;
        }
        if (section.keys().size() > MOST_HEADERS) {
            parent.error(key, "more than " + MOST_HEADERS + " headers");
            section.keys().forEach(section::ignore);
        }
        for (String name : section.keys()) {
            try {
                var _ = checkName.apply(name);
                if (values.keySet().stream().anyMatch(other -> Syntax.isSameName(other, name))) {
                    throw new IllegalArgumentException("is already set in another spelling; keep one of the two");
                }
            } catch (IllegalArgumentException e) {
                section.error(name, Spelling.quote(name) + " " + e.getMessage());
                section.ignore(name);
                continue;
            }
            String value = section.required(name, new Form<>(checkValue, text -> text, true), "VALUE");
            if (value == null) {
                continue;
            }
            values.put(name, new Secret(value));
            String written = section.asWritten(name);
            if (written.contains("${")) {
                section.print(name, written);
            }
            if (NGINX_VARIABLE.matcher(value).find()) {
                section.warn(name, "nginx's variables are plain text here; use a placeholder such as '{client-ip}'");
            }
        }
        return values;
    }

    private static String template(String text) {
        var _ = new Template(text);
        return text;
    }

    private static String changeable(String name, boolean hostToo) {
        if (name.contains("*")) {
            throw new IllegalArgumentException("is a pattern; name each header");
        }
        Words.HEADER.read(name);
        if (HeaderEdits.isReserved(name)) {
            throw new IllegalArgumentException("frames the message, so the gateway keeps it right by itself,"
                    + " for WebSockets too; remove this rule");
        }
        if (name.equalsIgnoreCase("Host") && !hostToo) {
            throw new IllegalArgumentException("is in every request once; only 'set' in request-headers can change it");
        }
        return name;
    }

    private static String matchable(String name) {
        if (name.equalsIgnoreCase("Host")) {
            throw new IllegalArgumentException("has many spellings; match it with the route's host key");
        }
        return Words.HEADER.read(name);
    }
}
