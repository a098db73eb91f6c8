package headgate.limits;

import static java.util.Objects.requireNonNull;

import headgate.limits.internal.yaml.LimitSection;
import io.github.resilience4j.bulkhead.Bulkhead;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/** The settings of one limit. Immutable. A setting that the policy does not use is kept and ignored. */
public final class LimitSpec {
    private static final int DEFAULT_CEILING = 5000;
    private static final int DEFAULT_QUEUE_SIZE = 4096;
    private static final Duration DEFAULT_QUEUE_TIMEOUT = Duration.ofMillis(500);

    private final Policy policy;
    private final int maxConcurrent;
    private final int minConcurrent;
    private final OptionalInt initialConcurrent;
    private final int queueSize;
    private final Duration queueTimeout;
    private final Mode mode;
    private final Scope scope;
    private final OptionalInt fallbackConcurrent;
    /** The application's own bulkhead, where the spec was made from one. */
    final @Nullable Bulkhead bulkhead;

    private LimitSpec(Builder builder) {
        policy = builder.policy;
        maxConcurrent = builder.maxConcurrent.orElse(DEFAULT_CEILING);
        minConcurrent = builder.minConcurrent;
        initialConcurrent = builder.initialConcurrent;
        queueSize = builder.queueSize.orElse(policy == Policy.BULKHEAD ? 0 : DEFAULT_QUEUE_SIZE);
        queueTimeout = builder.queueTimeout;
        mode = builder.mode;
        scope = builder.scope;
        fallbackConcurrent = builder.fallbackConcurrent;
        bulkhead = builder.bulkhead;
    }

    /** Starts a spec with the policy's defaults. */
    public static Builder builder(Policy policy) {
        return new Builder(policy);
    }

    /**
     * Starts a spec that puts a queue, of 4096 by default, before the application's own bulkhead. Each permit is one
     * of the bulkhead's, so its size is the limit and its other users count too.
     *
     * @throws IllegalArgumentException if the bulkhead makes callers wait, which would block the queue
     */
    public static Builder queueBefore(Bulkhead bulkhead) {
        if (!bulkhead.getBulkheadConfig().getMaxWaitDuration().isZero()) {
            throw new IllegalArgumentException("the bulkhead " + bulkhead.getName()
                    + " makes callers wait; set its max-wait-duration to 0, and use queue.timeout instead");
        }
        Builder builder = new Builder(Policy.BULKHEAD)
                .maxConcurrent(bulkhead.getBulkheadConfig().getMaxConcurrentCalls())
                .queueSize(DEFAULT_QUEUE_SIZE);
        builder.bulkhead = bulkhead;
        return builder;
    }

    /**
     * Reads the {@code limit:} section of the gateway's file, with or without that first line. Environment variables
     * are filled in. {@code fair-by} and {@code hold-streams} speak of HTTP, and are ignored.
     *
     * @throws IllegalArgumentException with every mistake, each with its line and column
     */
    public static LimitSpec fromYaml(String yaml) {
        return LimitSection.parse(yaml);
    }

    /** A builder that starts with these settings. */
    public Builder toBuilder() {
        Builder builder = new Builder(policy)
                .maxConcurrent(maxConcurrent)
                .minConcurrent(minConcurrent)
                .queueSize(queueSize)
                .queueTimeout(queueTimeout)
                .mode(mode)
                .scope(scope);
        initialConcurrent.ifPresent(builder::initialConcurrent);
        fallbackConcurrent.ifPresent(builder::fallbackConcurrent);
        return builder;
    }

    /** How the limit is chosen. */
    public Policy policy() {
        return policy;
    }

    /** The limit of a bulkhead or semaphore, and the ceiling of a gradient. */
    public int maxConcurrent() {
        return maxConcurrent;
    }

    /** The floor of a gradient. */
    public int minConcurrent() {
        return minConcurrent;
    }

    /** Where a gradient starts, if that was set. */
    public OptionalInt initialConcurrent() {
        return initialConcurrent;
    }

    /** How many calls may wait. */
    public int queueSize() {
        return queueSize;
    }

    /** How long a call may wait. */
    public Duration queueTimeout() {
        return queueTimeout;
    }

    /** Whether the limit acts or only watches. */
    public Mode mode() {
        return mode;
    }

    /** Whose calls count against the limit. */
    public Scope scope() {
        return scope;
    }

    /** This instance's limit while a fleet's store is away, if that was set. */
    public OptionalInt fallbackConcurrent() {
        return fallbackConcurrent;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof LimitSpec spec
                && settings().equals(spec.settings())
                && Objects.equals(bulkhead, spec.bulkhead);
    }

    @Override
    public int hashCode() {
        return settings().hashCode();
    }

    @Override
    public String toString() {
        return "LimitSpec" + settings();
    }

    private List<String> settings() {
        return List.of(
                "policy=" + policy,
                "maxConcurrent=" + maxConcurrent,
                "minConcurrent=" + minConcurrent,
                "initialConcurrent=" + initialConcurrent,
                "queueSize=" + queueSize,
                "queueTimeout=" + queueTimeout,
                "mode=" + mode,
                "scope=" + scope,
                "fallbackConcurrent=" + fallbackConcurrent);
    }

    /** Collects settings. A setter throws {@link IllegalArgumentException} for a value out of its range. */
    public static final class Builder {
        private final Policy policy;
        private OptionalInt maxConcurrent = OptionalInt.empty();
        private int minConcurrent = 1;
        private OptionalInt initialConcurrent = OptionalInt.empty();
        private OptionalInt queueSize = OptionalInt.empty();
        private Duration queueTimeout = DEFAULT_QUEUE_TIMEOUT;
        private Mode mode = Mode.ENFORCE;
        private Scope scope = Scope.INSTANCE;
        private OptionalInt fallbackConcurrent = OptionalInt.empty();
        private @Nullable Bulkhead bulkhead;

        private Builder(Policy policy) {
            this.policy = requireNonNull(policy, "policy");
        }

        /** The limit of a bulkhead or semaphore, which need one. A gradient's ceiling, 5000 by default. */
        public Builder maxConcurrent(int calls) {
            maxConcurrent = OptionalInt.of(atLeast(1, calls, "max-concurrent"));
            return this;
        }

        /** A gradient's floor, 1 by default. */
        public Builder minConcurrent(int calls) {
            minConcurrent = atLeast(1, calls, "min-concurrent");
            return this;
        }

        /** Where a gradient starts. It is held between the floor and the ceiling. */
        public Builder initialConcurrent(int calls) {
            initialConcurrent = OptionalInt.of(atLeast(1, calls, "initial-concurrent"));
            return this;
        }

        /** How many calls may wait: by default none behind a bulkhead, and otherwise 4096. */
        public Builder queueSize(int calls) {
            queueSize = OptionalInt.of(atLeast(0, calls, "queue.size"));
            return this;
        }

        /** How long a call may wait, 500 ms by default. */
        public Builder queueTimeout(Duration timeout) {
            if (timeout.isNegative()) {
                throw new IllegalArgumentException("queue.timeout must not be negative, but is " + timeout);
            }
            queueTimeout = timeout;
            return this;
        }

        /** Whether the limit acts, which is the default, or only watches. */
        public Builder mode(Mode mode) {
            this.mode = requireNonNull(mode, "mode");
            return this;
        }

        /** Whose calls count against the limit: by default this instance's alone. */
        public Builder scope(Scope scope) {
            this.scope = requireNonNull(scope, "scope");
            return this;
        }

        /** This instance's limit while a fleet's store is away: by default, and at most, {@code maxConcurrent}. */
        public Builder fallbackConcurrent(int calls) {
            fallbackConcurrent = OptionalInt.of(atLeast(0, calls, "fallback-concurrent"));
            return this;
        }

        /**
         * Fills in the defaults.
         *
         * @throws IllegalArgumentException if a fixed policy has no limit, or a gradient's floor is above its ceiling
         */
        public LimitSpec build() {
            if (maxConcurrent.isEmpty() && (policy == Policy.BULKHEAD || policy == Policy.SEMAPHORE)) {
                throw new IllegalArgumentException("max-concurrent is required by bulkhead and semaphore");
            }
            LimitSpec spec = new LimitSpec(this);
            if (policy == Policy.GRADIENT && spec.minConcurrent > spec.maxConcurrent) {
                throw new IllegalArgumentException("min-concurrent (%d) must not be above max-concurrent (%d)"
                        .formatted(spec.minConcurrent, spec.maxConcurrent));
            }
            return spec;
        }

        private static int atLeast(int least, int value, String key) {
            if (value < least) {
                throw new IllegalArgumentException(key + " must be at least " + least + ", but is " + value);
            }
            return value;
        }
    }
}
