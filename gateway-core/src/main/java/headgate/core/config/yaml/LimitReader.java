package headgate.core.config.yaml;

import headgate.core.config.LimitConfig;
import headgate.core.config.LimitConfig.FairBy;
import headgate.core.config.LimitConfig.HoldStreams;
import headgate.limits.LimitSpec;
import headgate.limits.Policy;
import headgate.limits.Scope;
import headgate.limits.internal.yaml.Form;
import headgate.limits.internal.yaml.LimitSection;
import headgate.limits.internal.yaml.Section;
import headgate.limits.internal.yaml.Spelling;
import java.util.List;
import java.util.OptionalInt;

/** Reads the limit of a pool or a route. */
final class LimitReader {
    private static final Form<FairBy> FAIR_BY = new Form<>(
            LimitReader::readFairBy, fairBy -> fairBy instanceof FairBy.ClientIp ? "client-ip" : "none", false);

    private static final Form<HoldStreams> HOLD_STREAMS = new Form<>(
            LimitReader::readHoldStreams, hold -> hold == HoldStreams.AUTO ? "auto" : hold == HoldStreams.TRUE, false);

    private final boolean hasStore;
    private boolean storeUsed;

    LimitReader(boolean hasStore) {
        this.hasStore = hasStore;
    }

    LimitConfig readForRoute(Section limit) {
        LimitConfig config = read(limit);
        if (config.perServer().isPresent()) {
            limit.error("per-server", "per-server caps a pool's servers; move it to the pool's limit");
        }
        return config;
    }

    LimitConfig read(Section limit) {
        LimitSpec spec = LimitSection.read(limit, "per-server");
        Integer cap = limit.optional("per-server", Form.atLeast(1));
        OptionalInt perServer = cap == null ? OptionalInt.empty() : OptionalInt.of(cap);
        checkScope(limit, spec.scope());
        HoldStreams usual = LimitConfig.isFixed(spec) ? HoldStreams.FALSE : HoldStreams.AUTO;
        LimitConfig config = new LimitConfig(
                spec, keyedBy(limit, "fair-by"), limit.get("hold-streams", HOLD_STREAMS, usual), perServer);
        if (!(config.fairBy() instanceof FairBy.None) && refusesWithoutQueue(config)) {
            limit.warn("fair-by", "fair-by acts on the queue, whose size is 0; set queue.size");
        }
        return config;
    }

    void checkScope(Section limit, Scope scope) {
        if (scope == Scope.FLEET) {
            storeUsed = true;
            if (!hasStore) {
                limit.error(
                        "scope", "scope: fleet needs a store; add store: {url: 'redis://HOST:6379'} at the top level");
            }
        }
    }

    boolean storeUsed() {
        return storeUsed;
    }

    static boolean refusesWithoutQueue(LimitConfig limit) {
        return limit.spec().policy() != Policy.NONE && limit.spec().queueSize() == 0;
    }

    static FairBy keyedBy(Section limit, String key) {
        if (!limit.hasSection(key)) {
            return limit.get(key, FAIR_BY, new FairBy.None());
        }
        Section fairBy = limit.section(key);
        String header = fairBy.required("header", Words.HEADER, "X-Tenant");
        boolean show = fairBy.get("show", Form.BOOLEAN, false);
        return header == null ? new FairBy.None() : new FairBy.Header(header, show);
    }

    private static HoldStreams readHoldStreams(String text) {
        if (Form.word(text).equals("auto")) {
            return HoldStreams.AUTO;
        }
        try {
            return Form.BOOLEAN.read(text) ? HoldStreams.TRUE : HoldStreams.FALSE;
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException(
                    "is not known; " + Spelling.suggest(text, List.of("auto", "true", "false")), e);
        }
    }

    private static FairBy readFairBy(String text) {
        return switch (Form.word(text)) {
            case "none" -> new FairBy.None();
            case "client-ip" -> new FairBy.ClientIp();
            default ->
                throw new IllegalArgumentException(
                        "is not known; " + Spelling.suggest(text, List.of("none", "client-ip", "{header: NAME}")));
        };
    }
}
