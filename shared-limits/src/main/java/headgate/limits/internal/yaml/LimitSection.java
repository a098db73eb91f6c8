package headgate.limits.internal.yaml;

import headgate.limits.LimitSpec;
import headgate.limits.Mode;
import headgate.limits.Policy;
import headgate.limits.Scope;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads a {@code limit:} section, for the library and the gateway alike. */
public final class LimitSection {
    private static final LimitSpec DEFAULTS = LimitSpec.builder(Policy.GRADIENT).build();
    private static final Form<Policy> POLICY = Form.choice(Policy.class);
    private static final Form<Mode> MODE = Form.choice(Mode.class);
    private static final Form<Scope> SCOPE = Form.choice(Scope.class);

    private LimitSection() {}

    /** Reads a text that holds one section, with or without its {@code limit:} line. */
    public static LimitSpec parse(String yaml) {
        try {
            Document document = Document.parse("limit", yaml, System.getenv());
            Section root = document.root();
            Section limit = root.keys().contains("limit") ? root.section("limit") : root;
            // These two speak of HTTP. In a service, the caller gives the key and ends the call.
            limit.ignore("fair-by");
            limit.ignore("hold-streams");
            LimitSpec spec = read(limit);
            document.finish();
            return spec;
        } catch (YamlException e) {
            throw new IllegalArgumentException(e.getMessage(), e);
        }
    }

    /** After a mistake, which is noted in the document, the result only lets the reading go on. */
    public static LimitSpec read(Section limit) {
        return read(limit, null);
    }

    /** As {@link #read(Section)}, but a fixed policy needs no number where the caller's {@code capKey} is set. */
    public static LimitSpec read(Section limit, @Nullable String capKey) {
        Policy policy = limit.get("policy", POLICY, DEFAULTS.policy());
        LimitSpec.Builder builder = LimitSpec.builder(policy);
        boolean fixed = policy == Policy.BULKHEAD || policy == Policy.SEMAPHORE;
        if (fixed && (capKey == null || !limit.has(capKey))) {
            limit.require(
                    "max-concurrent",
                    "the " + POLICY.write(policy) + " policy needs a number; add it, as in max-concurrent: 16");
        }
        int most = count(limit, "max-concurrent", 1).orElse(fixed ? Integer.MAX_VALUE : DEFAULTS.maxConcurrent());
        int least = limit.get("min-concurrent", Form.atLeast(1), DEFAULTS.minConcurrent());
        if (policy == Policy.GRADIENT && least > most) {
            if (!limit.isFaulty("max-concurrent") && !limit.isFaulty("policy")) {
                limit.error("min-concurrent", "min-concurrent is above max-concurrent, which is " + most);
            }
            least = most;
        }
        builder.maxConcurrent(most).minConcurrent(least);
        count(limit, "initial-concurrent", 1).ifPresent(builder::initialConcurrent);

        Section queue = limit.section("queue");
        count(queue, "size", 0).ifPresent(builder::queueSize);
        builder.queueTimeout(queue.get("timeout", Quantities.DELAY, DEFAULTS.queueTimeout()));

        builder.mode(limit.get("mode", MODE, DEFAULTS.mode()));
        builder.scope(limit.get("scope", SCOPE, DEFAULTS.scope()));
        count(limit, "fallback-concurrent", 0).ifPresent(builder::fallbackConcurrent);
        LimitSpec spec = builder.build();
        warn(limit, spec);
        return spec;
    }

    private static Optional<Integer> count(Section section, String key, int least) {
        return Optional.ofNullable(section.optional(key, Form.atLeast(least)));
    }

    private static void warn(Section limit, LimitSpec spec) {
        int initial = spec.initialConcurrent().orElse(spec.minConcurrent());
        if (spec.policy() == Policy.GRADIENT && (initial < spec.minConcurrent() || initial > spec.maxConcurrent())) {
            limit.warn(
                    "initial-concurrent",
                    "initial-concurrent is held between min-concurrent and max-concurrent, %d and %d"
                            .formatted(spec.minConcurrent(), spec.maxConcurrent()));
        }
        boolean fixed = spec.policy() == Policy.BULKHEAD || spec.policy() == Policy.SEMAPHORE;
        if (spec.scope() == Scope.FLEET && fixed && spec.fallbackConcurrent().isEmpty()) {
            limit.warn(
                    "scope",
                    "with no fallback-concurrent, each gateway admits the whole limit while the store is away");
        }
        if (spec.scope() == Scope.FLEET && spec.fallbackConcurrent().orElse(0) > spec.maxConcurrent()) {
            limit.warn("fallback-concurrent", "fallback-concurrent is held to max-concurrent, " + spec.maxConcurrent());
        }
    }
}
