package headgate.core.call;

import headgate.core.config.LimitConfig.FairBy;
import headgate.core.config.RateLimitConfig;
import headgate.core.http.ClientRequest;
import headgate.core.http.Forwarding;
import headgate.core.http.Syntax;
import headgate.core.observe.GatewayStatus;
import headgate.core.observe.KeyDigest;
import headgate.core.rate.Buckets;
import headgate.limits.Mode;
import headgate.limits.Scope;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;

/** A route's rate limit: whose bucket a request takes from, and the counts of what came of it. */
public final class RateLimit {
    /**
     * What the limit made of one request.
     *
     * @param key as logs may show it; null if all clients share a bucket
     * @param waitNanos 0 if the bucket had a token
     */
    record Verdict(@Nullable String key, long waitNanos, boolean refused) {
        boolean wouldRefuse() {
            return waitNanos > 0 && !refused;
        }

        long retryAfterSeconds() {
            return Math.ceilDiv(waitNanos, 1_000_000_000L);
        }
    }

    private record Counts(LongAdder admitted, LongAdder refused, LongAdder wouldRefuse) {}

    private static final int LONGEST_SHOWN = 256;
    private static final int NETWORK_GROUPS = 4;

    private final String name;
    private final RateLimitConfig config;
    private final Buckets buckets;
    private final Counts counts;
    private final MostRefused mostRefused;

    /** Buckets are kept by the route's name, and counts are taken over from {@code before}. */
    public RateLimit(String route, RateLimitConfig config, Buckets buckets, @Nullable RateLimit before) {
        this.name = route;
        this.config = config;
        this.buckets = buckets;
        this.counts = before != null ? before.counts : new Counts(new LongAdder(), new LongAdder(), new LongAdder());
        this.mostRefused =
                before != null && before.config.by().equals(config.by()) ? before.mostRefused : new MostRefused();
    }

    Verdict judge(ClientRequest request, Forwarding forwarding) {
        String key = null;
        String shown = null;
        if (config.by() instanceof FairBy.Header header) {
            String value = onlyValue(forwarding, request, header.name());
            key = value.isEmpty() ? "" : KeyDigest.of(value);
            shown = header.show() ? value.substring(0, Math.min(value.length(), LONGEST_SHOWN)) : key;
        } else if (config.by() instanceof FairBy.ClientIp) {
            key = network(forwarding.client());
            shown = key;
        }
        long wait = buckets.take(name, key == null ? "" : key, config);
        Verdict verdict = new Verdict(shown, wait, wait > 0 && config.mode() == Mode.ENFORCE);
        (verdict.refused ? counts.refused : counts.admitted).increment();
        if (verdict.wouldRefuse()) {
            counts.wouldRefuse.increment();
        }
        if (wait > 0) {
            mostRefused.add(shown);
        }
        return verdict;
    }

    /**
     * Requests without the header share one key, and so do those that give it twice: a server may read either line, so
     * a client could otherwise be served under one value and counted under another.
     */
    private static String onlyValue(Forwarding forwarding, ClientRequest request, String header) {
        List<String> values = new ArrayList<>(1);
        forwarding.believed(request).forEach((name, value) -> {
            if (Syntax.isSameName(name, header)) {
                values.add(value);
            }
        });
        return values.size() == 1 ? values.getFirst() : "";
    }

    /** One IPv6 client has a whole /64 to choose addresses from. The JDK writes all eight groups. */
    private static String network(String address) {
        if (address.indexOf(':') < 0) {
            return address;
        }
        int end = 0;
        for (int group = 0; group < NETWORK_GROUPS; group++) {
            end = address.indexOf(':', end) + 1;
        }
        return address.substring(0, end) + ":/64";
    }

    public Buckets buckets() {
        return buckets;
    }

    public GatewayStatus.RateLimit status() {
        return new GatewayStatus.RateLimit(
                config,
                counts.admitted.sum(),
                counts.refused.sum(),
                counts.wouldRefuse.sum(),
                config.scope() == Scope.FLEET && buckets.isShared(),
                mostRefused.top());
    }
}
