package headgate.core.config.yaml;

import headgate.core.config.RouteConfig;
import headgate.core.http.Template;
import headgate.limits.internal.yaml.Form;
import headgate.limits.internal.yaml.Section;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads the keys with which a route answers by itself: {@code redirect} and {@code respond}. */
final class AnswerReader {
    private static final List<Integer> REDIRECTS = List.of(301, 302, 303, 307, 308);
    private static final Pattern DESTINATION =
            Pattern.compile("(?:(?i:https?)|\\{scheme})://[^/?#]++.*+|/(?![/\\\\]).*+");
    private static final Pattern MEDIA_TYPE = Pattern.compile("[\\w.+-]++/[\\w.+-]++(?: *+;[ -~]*+)?");
    private static final Form<String> TO = Form.of(AnswerReader::destination);
    private static final Form<Integer> REDIRECT_STATUS = new Form<>(AnswerReader::redirectStatus, code -> code, false);
    private static final Form<String> TYPE = Form.of(text -> {
        if (!MEDIA_TYPE.matcher(text).matches()) {
            throw new IllegalArgumentException("is not a media type, such as application/json");
        }
        return text;
    });

    private AnswerReader() {}

    static RouteConfig.@Nullable Redirect redirect(Section route) {
        Section redirect = route.optionalSection("redirect");
        if (redirect == null) {
            return null;
        }
        String to = redirect.required("to", TO, "'https://example.com'");
        int status = redirect.get("status", REDIRECT_STATUS, 308);
        boolean whole = to != null && (to.contains("?") || to.contains("#") || to.contains("{path}"));
        boolean keepPath = redirect.get("keep-path", Form.BOOLEAN, !whole);
        if (keepPath && whole) {
            redirect.error("keep-path", "no path can follow a query, a fragment or {path}; remove keep-path");
        }
        return to == null ? null : new RouteConfig.Redirect(to, status, keepPath);
    }

    static RouteConfig.@Nullable Respond respond(Section route) {
        Section respond = route.optionalSection("respond");
        if (respond == null) {
            return null;
        }
        int status = respond.get("status", Form.between(200, 599), 200);
        String type = respond.get("content-type", TYPE, "text/plain; charset=utf-8");
        String body = respond.verbatim("body");
        if (status == 304 || status == 206) {
            respond.error("status", status + " answers only a conditional or a range request; choose another status");
        } else if ((status == 204 || status == 205) && !body.isEmpty()) {
            respond.error("body", "a " + status + " has no body; remove the body, or use status: 200");
        }
        return new RouteConfig.Respond(status, type, body);
    }

    private static String destination(String text) {
        if (text.contains("$request_uri")) {
            throw new IllegalArgumentException("has nginx's $request_uri; leave it out, since the path is kept anyway");
        }
        if (!text.chars().allMatch(c -> c > ' ' && c < 0x7f)) {
            throw new IllegalArgumentException("has a character that a URL must escape, as %20 stands for a space");
        }
        if (!DESTINATION.matcher(text).matches()) {
            throw new IllegalArgumentException("must start with https://, http:// or one /");
        }
        var _ = new Template(text);
        return text;
    }

    private static int redirectStatus(String text) {
        return REDIRECTS.stream()
                .filter(status -> status.toString().equals(text))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException("is no redirect; use 301, 302, 303, 307 or 308"));
    }
}
