package headgate.redis;

import headgate.limits.LeaseStore;
import headgate.limits.LeaseStoreProvider;
import io.lettuce.core.RedisURI;
import java.net.URI;
import java.util.Locale;
import java.util.Map;

/** Opens a Redis or Valkey server as a {@link LeaseStore}. */
public final class RedisStoreProvider implements LeaseStoreProvider {
    private static final Map<String, String> SCHEMES =
            Map.of("redis", "redis", "rediss", "rediss", "valkey", "redis", "valkeys", "rediss");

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
        try {
            return RedisURI.create(scheme + ":" + url.getRawSchemeSpecificPart());
        } catch (IllegalArgumentException _) {
            throw new IllegalArgumentException(
                    "the store's URL must have the form redis://[[user]:password@]host[:port][/database]");
        }
    }
}
