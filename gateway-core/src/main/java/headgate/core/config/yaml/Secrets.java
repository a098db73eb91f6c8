package headgate.core.config.yaml;

import headgate.core.config.Secret;
import headgate.limits.internal.yaml.Form;
import headgate.limits.internal.yaml.Section;
import headgate.limits.internal.yaml.Variables;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads the keys that may hold a secret. Each is printed as the variable that it came from, or as a mask. */
final class Secrets {
    private static final String VARIABLE = "\\$\\{\\w++}";
    private static final Pattern ONE_VARIABLE = Pattern.compile(VARIABLE);
    private static final Pattern VARIABLE_PASSWORD =
            Pattern.compile("(?:\\w++://)?(?:[^:@/]*+:)?" + VARIABLE + "@[^@?]*+");
    private static final List<String> STORE_SCHEMES = List.of("redis", "rediss", "valkey", "valkeys");
    private static final Form<Secret> TOKEN = new Form<>(Secrets::readToken, Secret::toString, true);
    private static final Form<Secret> STORE_URL = new Form<>(Secrets::url, Secret::toString, true);

    private Secrets() {}

    static @Nullable Secret token(Section root, String key) {
        Secret token = root.optional(key, TOKEN);
        String written = Variables.withoutDefaults(root.asWritten(key));
        if (ONE_VARIABLE.matcher(written).matches()) {
            root.print(key, written);
        } else if (written.matches("\\$[A-Z_][A-Z0-9_]*")) {
            root.warn(key, "this is taken as the token itself; a variable needs braces, as in ${NAME}");
        }
        return token;
    }

    static @Nullable Secret metricsToken(Section root, @Nullable Secret adminToken) {
        Secret token = token(root, "metrics-token");
        if (token != null && !root.has("admin-token")) {
            root.warn("metrics-token", "with no admin-token, a scraper can still reload; set admin-token too");
        } else if (token != null && token.equals(adminToken)) {
            root.warn("metrics-token", "this is also the admin-token, so a scraper can reload; use another value");
        }
        return token;
    }

    static @Nullable Secret storeUrl(Section store) {
        Secret url = store.required("url", STORE_URL, "redis://127.0.0.1:6379");
        String written = Variables.withoutDefaults(store.asWritten("url"));
        if (url != null && !url.reveal().contains("@") && !url.reveal().contains("?")) {
            store.print("url", url.reveal());
        } else if (ONE_VARIABLE.matcher(written).matches()
                || VARIABLE_PASSWORD.matcher(written).matches()) {
            store.print("url", written);
        }
        return url;
    }

    private static Secret readToken(String text) {
        refuseMask(text);
        if (!text.chars().allMatch(c -> c >= ' ' && c <= '~')) {
            throw new IllegalArgumentException("must be printable ASCII, since it travels in a header");
        }
        return new Secret(text);
    }

    private static Secret url(String text) {
        refuseMask(text);
        int schemeEnd = text.indexOf("://");
        String scheme = schemeEnd < 0 ? "redis" : text.substring(0, schemeEnd).toLowerCase(Locale.ROOT);
        if (!STORE_SCHEMES.contains(scheme)) {
            throw new IllegalArgumentException("must start with redis://, or rediss:// for TLS");
        }
        String url = scheme.replace("valkey", "redis") + "://" + text.substring(schemeEnd < 0 ? 0 : schemeEnd + 3);
        if (!isStoreUrl(url)) {
            throw new IllegalArgumentException("is not a URL such as redis://:PASSWORD@host:6379/0;"
                    + " symbols in a password are escaped, as %40 stands for @");
        }
        return new Secret(url.replaceFirst("/$", ""));
    }

    private static boolean isStoreUrl(String url) {
        try {
            URI uri = new URI(url);
            String authority = uri.getRawAuthority();
            if (authority == null || uri.getRawFragment() != null) {
                return false;
            }
            Addresses.server(authority.substring(authority.indexOf('@') + 1));
            return String.valueOf(uri.getRawPath()).matches("/?|/\\d{1,5}/?");
        } catch (URISyntaxException | IllegalArgumentException _) {
            return false;
        }
    }

    private static void refuseMask(String text) {
        if (text.contains(Secret.MASK)) {
            throw new IllegalArgumentException(
                    "is the mask that check --print leaves; put the secret or a ${NAME} here");
        }
    }
}
