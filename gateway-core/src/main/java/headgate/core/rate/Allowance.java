package headgate.core.rate;

import headgate.core.config.RateLimitConfig;
import headgate.limits.internal.fleet.RateStore;
import io.github.bucket4j.Bandwidth;
import io.github.bucket4j.Bucket;
import io.github.bucket4j.BucketConfiguration;
import io.github.bucket4j.ConsumptionProbe;
import io.github.bucket4j.TimeMeter;
import io.github.bucket4j.TokensInheritanceStrategy;
import io.github.bucket4j.local.SynchronizationStrategy;
import java.time.Duration;

/** One key's bucket, and what has been taken from it that the fleet has not heard of. */
final class Allowance {
    /** A report to the store, with what this bucket held when it was made. */
    record Report(Allowance from, RateStore.Spending spending, long held) {}

    private final Buckets.Key key;
    private final Bucket bucket;
    private final TimeMeter clock;
    private volatile RateLimitConfig config;
    private long unreported;
    private long unreportedSince;
    private boolean listed;

    Allowance(Buckets.Key key, RateLimitConfig config, TimeMeter clock) {
        this.key = key;
        this.config = config;
        this.clock = clock;
        this.bucket = Bucket.builder()
                .addLimit(bandwidth(config))
                .withCustomTimePrecision(clock)
                .withSynchronizationStrategy(SynchronizationStrategy.NONE)
                .build();
    }

    private static Bandwidth bandwidth(RateLimitConfig config) {
        return Bandwidth.builder()
                .capacity(config.burst())
                .refillGreedy(config.rate().count(), config.rate().per())
                .build();
    }

    /** Unused for this long, the bucket is full again and can be forgotten. */
    Duration timeToFill() {
        RateLimitConfig now = config;
        return Duration.ofNanos((long) Math.ceil(now.burst() / now.rate().perSecond() * 1e9));
    }

    /** Keeps the tokens, up to the new burst. Returns false if nothing has changed. */
    synchronized boolean follow(RateLimitConfig next) {
        boolean changed = config.burst() != next.burst() || !config.rate().equals(next.rate());
        if (changed) {
            bucket.replaceConfiguration(
                    BucketConfiguration.builder().addLimit(bandwidth(next)).build(), TokensInheritanceStrategy.AS_IS);
            config = next;
        }
        return changed;
    }

    /** Returns 0 if a token was taken, or else the nanoseconds until there is one. */
    synchronized long take() {
        ConsumptionProbe probe = bucket.tryConsumeAndReturnRemaining(1);
        return probe.isConsumed() ? 0 : Math.max(1, probe.getNanosToWaitForRefill());
    }

    /** Notes a token for the fleet. Returns true if the caller must now list this bucket for a report. */
    synchronized boolean noteForFleet(boolean listHasRoom) {
        boolean lists = !listed && listHasRoom;
        if (lists) {
            listed = true;
            unreportedSince = clock.currentTimeNanos();
        }
        unreported += listed ? 1 : 0;
        return lists;
    }

    synchronized Report report() {
        long tokens = unreported;
        unreported = 0;
        listed = false;
        var spending = new RateStore.Spending(
                key.limit(),
                key.client(),
                tokens,
                clock.currentTimeNanos() - unreportedSince,
                config.rate().perSecond(),
                config.burst());
        return new Report(this, spending, bucket.getAvailableTokens());
    }

    /** Takes out what other gateways have used. The bucket may go into debt. */
    synchronized void deduct(long tokens) {
        if (tokens > 0) {
            bucket.consumeIgnoringRateLimits(tokens);
        }
    }
}
