package headgate.core.config;

import headgate.limits.Mode;
import headgate.limits.Scope;

/** A token bucket for each key: it holds {@code burst} requests, and fills at {@code rate}. */
public record RateLimitConfig(Rate rate, int burst, LimitConfig.FairBy by, Mode mode, Scope scope) {}
