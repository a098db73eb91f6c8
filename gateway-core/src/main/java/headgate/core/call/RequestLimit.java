package headgate.core.call;

import headgate.core.config.LimitConfig;
import headgate.core.http.ClientRequest;
import headgate.core.http.Forwarding;
import headgate.core.observe.KeyDigest;
import headgate.limits.Limiter;
import headgate.limits.internal.http.HttpRules;
import org.jspecify.annotations.Nullable;

/** A limiter, with the settings that say how HTTP requests meet it. */
public record RequestLimit(Limiter limiter, LimitConfig config, MostRefused mostRefused) {
    private static final int LONGEST_SHOWN = 256;

    /** Requests without the header share one key, so that leaving it out gains nothing. */
    @Nullable
    String keyOf(ClientRequest request, Forwarding forwarding) {
        return switch (config.fairBy()) {
            case LimitConfig.FairBy.None _ -> null;
            case LimitConfig.FairBy.ClientIp _ -> forwarding.client();
            case LimitConfig.FairBy.Header header -> HttpRules.keyOf(request.field(header.name()));
        };
    }

    /** The key as logs and the status may show it. */
    @Nullable
    String shownKeyOf(ClientRequest request, Forwarding forwarding) {
        if (!(config.fairBy() instanceof LimitConfig.FairBy.Header header)) {
            return keyOf(request, forwarding);
        }
        String value = request.field(header.name());
        if (value == null || value.isEmpty()) {
            return "";
        }
        return header.show() ? value.substring(0, Math.min(value.length(), LONGEST_SHOWN)) : KeyDigest.of(value);
    }

    long timeoutNanos() {
        return config.spec().queueTimeout().toNanos();
    }
}
