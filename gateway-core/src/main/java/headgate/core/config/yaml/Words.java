package headgate.core.config.yaml;

import headgate.core.http.Syntax;
import headgate.limits.internal.yaml.Form;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** How names and pieces of HTTP are written. */
final class Words {
    static final Form<String> NAME = Form.of(Words::name);
    static final Form<String> HEADER = Form.of(text -> token(text, "the name of a header, such as X-Tenant"));
    static final Form<String> METHOD = Form.of(Words::method);
    static final Form<String> ROUTE_PATH = Form.of(Words::routePath);
    static final Form<String> HEALTH_PATH = Form.of(Words::healthPath);
    static final Form<String> AUTHORITY = Form.of(Words::authority);
    static final Form<String> NEW_PREFIX = Form.of(Words::newPrefix);

    private static final Pattern NOT_A_SEGMENT = Pattern.compile("\\{|(?<!/)\\*|\\*(?!/|$)");
    private static final int LONGEST_NAME = 1000;
    private static final Pattern CONTROL = Pattern.compile("\\p{Cc}");
    private static final Pattern TOKEN = Pattern.compile("[\\w!#$%&'*+.^`|~-]++");
    private static final Pattern TARGET = Pattern.compile("(?:[\\w.~!$&'()*+,;=:@/?-]|%\\p{XDigit}{2})++");

    private Words() {}

    static boolean isName(String text) {
        return !text.isEmpty()
                && text.length() <= LONGEST_NAME
                && text.equals(text.strip())
                && !CONTROL.matcher(text).find();
    }

    private static String name(String text) {
        if (!isName(text)) {
            throw new IllegalArgumentException("must be one line of 1 to " + LONGEST_NAME + " characters");
        }
        return text;
    }

    private static String token(String text, String expected) {
        if (!TOKEN.matcher(text).matches()) {
            throw new IllegalArgumentException("is not " + expected);
        }
        return text;
    }

    private static String authority(String text) {
        if (!Syntax.isAuthority(name(text))) {
            throw new IllegalArgumentException(
                    "is not a host, such as shop.example.com; it may have a port, and no scheme or path");
        }
        return text;
    }

    private static String method(String text) {
        if (text.contains("*") || text.contains("|")) {
            throw new IllegalArgumentException(
                    "is a pattern; list them, as in [GET, HEAD], or leave the key out for all");
        }
        return token(text, "a method, such as GET").toUpperCase(Locale.ROOT);
    }

    private static String routePath(String text) {
        Matcher pattern = NOT_A_SEGMENT.matcher(text);
        if (pattern.find()) {
            String prefix =
                    text.substring(0, pattern.start()).replaceFirst("^/", "").replaceFirst("/?\\.?$", "");
            throw new IllegalArgumentException("is a pattern; * stands for one whole segment,"
                    + " and a path matches all that is below it, so write /" + prefix);
        }
        if (text.contains("?") || text.contains("#")) {
            throw new IllegalArgumentException("has a ? or #; routes match on the path alone");
        }
        return name(rooted(text));
    }

    private static String healthPath(String text) {
        if (!TARGET.matcher(rooted(text)).matches()) {
            throw new IllegalArgumentException("has a character that a URL must escape, as %20 stands for a space");
        }
        return text;
    }

    private static String newPrefix(String text) {
        if (text.contains("?") || text.contains("*") || text.matches(".*(//|/\\.\\.?(/|$)).*")) {
            throw new IllegalArgumentException("must be a plain path, such as /v2");
        }
        return healthPath(text);
    }

    private static String rooted(String text) {
        if (!text.startsWith("/")) {
            throw new IllegalArgumentException("must be a path that starts with /");
        }
        return text;
    }
}
