package headgate.redis;

import headgate.limits.LeaseStore;
import headgate.limits.LeaseStoreProvider;
import io.lettuce.core.RedisURI;
import java.net.URI;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Opens a Redis or Valkey server as a {@link LeaseStore}. */
public final class RedisStoreProvider implements LeaseStoreProvider {
    private static final Map<String, String> SCHEMES =
            Map.of("redis", "redis", "rediss", "rediss", "valkey", "redis", "valkeys", "rediss");
    private static final Pattern AROUND_HOST =
            Pattern.compile("(//(?:[^/?@]*+@)?)(\\[[^\\]]++]|[^:/?@]++)((?::\\d++)?(?:[/?].*)?)");

    /**
     * Takes {@code redis://[[user]:password@]host[:port][/database]}, and {@code rediss://} for TLS.
     *
     * @throws IllegalArgumentException for any other URL; the message never repeats it, as it may hold a password
     */
    @Override
    public LeaseStore open(URI url, String namespace) {
        return new RedisStore(address(url), namespace, RenewScript.bundled());
    }

    static RedisURI address(URI url) {
        String scheme = SCHEMES.get(String.valueOf(url.getScheme()).toLowerCase(Locale.ROOT));
        if (scheme == null) {
            throw new IllegalArgumentException("the store's URL must start with redis:// or rediss://");
        }
        Matcher parts = AROUND_HOST.matcher(url.getRawSchemeSpecificPart());
        if (!parts.matches()) {
            throw badForm();
        }
        try {
            // java.net.URI finds no host and no port where the name has an underscore, as a Compose service's may.
            RedisURI address = RedisURI.create(scheme + ":" + parts.group(1) + "host" + parts.group(3));
            address.setHost(parts.group(2));
            return address;
        } catch (IllegalArgumentException _) {
            throw badForm();
        }
    }

    private static IllegalArgumentException badForm() {
        return new IllegalArgumentException(
                "the store's URL must have the form redis://[[user]:password@]host[:port][/database]");
    }
}
