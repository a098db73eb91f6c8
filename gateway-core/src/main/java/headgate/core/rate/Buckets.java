package headgate.core.rate;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.Expiry;
import headgate.core.config.RateLimitConfig;
import headgate.limits.Scope;
import headgate.limits.internal.fleet.RateStore;
import io.github.bucket4j.TimeMeter;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * The buckets of all rate limits, under one bound. A bucket is forgotten once it has filled. Keys that were refused
 * are also kept in a cache of their own, so a flood of invented keys does not free a client that is being limited.
 */
public final class Buckets {
    /** A bucket takes about 600 bytes, so this is about a sixteenth of the heap. */
    private static final long HEAP_BYTES_PER_KEY = 10_000;

    private static final int MOST_KEYS = 1_000_000;

    /** {@code client} is empty for a bucket that all clients share. */
    record Key(String limit, String client) {}

    private final Cache<Key, Allowance> all;
    private final Cache<Key, Allowance> refused;
    private final TimeMeter clock;
    private final @Nullable FleetBuckets fleet;

    public Buckets(LongSupplier nanoTime, @Nullable RateStore store) {
        this(nanoTime, store, Math.min(MOST_KEYS, Runtime.getRuntime().maxMemory() / HEAP_BYTES_PER_KEY));
    }

    Buckets(LongSupplier nanoTime, @Nullable RateStore store, long mostKeys) {
        this.fleet = store == null ? null : new FleetBuckets(store);
        this.all = cache(nanoTime, mostKeys - mostKeys / 4);
        this.refused = cache(nanoTime, mostKeys / 4);
        this.clock = new TimeMeter() {
            @Override
            public long currentTimeNanos() {
                return nanoTime.getAsLong();
            }

            @Override
            public boolean isWallClockBased() {
                return false;
            }
        };
    }

    private static Cache<Key, Allowance> cache(LongSupplier nanoTime, long mostKeys) {
        return Caffeine.newBuilder()
                .ticker(nanoTime::getAsLong)
                .executor(Runnable::run)
                .maximumWeight(mostKeys)
                .<Key, Allowance>weigher((key, _) -> key.client.isEmpty() ? 0 : 1)
                .expireAfter(Expiry.<Key, Allowance>accessing((_, allowance) -> allowance.timeToFill()))
                .build();
    }

    /** Returns 0 if the request may pass, or else the nanoseconds until one may. It never waits for the store. */
    public long take(String limit, String client, RateLimitConfig config) {
        Key key = new Key(limit, client);
        Allowance known = refused.getIfPresent(key);
        Allowance allowance = known != null ? known : all.get(key, _ -> new Allowance(key, config, clock));
        if (allowance.follow(config)) {
            // Sets its expiry anew.
            (known != null ? refused : all).put(key, allowance);
        }
        long wait = allowance.take();
        if (wait > 0 && known == null) {
            refused.put(key, allowance);
        }
        if (wait == 0 && fleet != null && config.scope() == Scope.FLEET) {
            fleet.taken(allowance);
        }
        return wait;
    }

    /** False while the store does not answer, so that each gateway counts alone. */
    public boolean isShared() {
        return fleet != null && fleet.isConnected();
    }

    long size() {
        all.cleanUp();
        refused.cleanUp();
        return all.estimatedSize() + refused.estimatedSize();
    }
}
