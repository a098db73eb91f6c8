package headgate.spring;

import headgate.limits.LimitSpec;
import headgate.limits.Policy;
import io.github.resilience4j.bulkhead.Bulkhead;
import io.github.resilience4j.bulkhead.BulkheadRegistry;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.PropertyMapper;

/** Turns a limit's properties into its spec. */
final class LimitSpecs {
    private LimitSpecs() {}

    /**
     * Throws IllegalArgumentException, in the words of the properties, if they do not fit together.
     *
     * @param queueShare how many requests may wait, unless the properties say
     */
    static LimitSpec of(HeadgateProperties.Limit limit, @Nullable BulkheadRegistry bulkheads, int queueShare) {
        String bulkhead = limit.bulkhead();
        if (bulkhead != null && (limit.policy() != null || limit.maxConcurrent() != null)) {
            throw new IllegalArgumentException("bulkhead sets the limit; remove policy and max-concurrent");
        }
        LimitSpec.Builder spec = bulkhead == null
                ? LimitSpec.builder(Objects.requireNonNullElse(limit.policy(), Policy.GRADIENT))
                : LimitSpec.queueBefore(find(bulkhead, bulkheads));
        PropertyMapper ifSet = PropertyMapper.get();
        ifSet.from(limit.maxConcurrent()).to(spec::maxConcurrent);
        ifSet.from(limit.minConcurrent()).to(spec::minConcurrent);
        ifSet.from(limit.initialConcurrent()).to(spec::initialConcurrent);
        ifSet.from(limit.queue().size()).to(spec::queueSize);
        ifSet.from(limit.queue().timeout()).to(spec::queueTimeout);
        ifSet.from(limit.fallbackConcurrent()).to(spec::fallbackConcurrent);
        LimitSpec given = spec.mode(limit.mode()).scope(limit.scope()).build();
        boolean takesItsShare = limit.queue().size() == null && !limit.paths().isEmpty();
        return takesItsShare
                ? spec.queueSize(Math.min(given.queueSize(), queueShare)).build()
                : given;
    }

    /** Asking the registry for an unknown name would make a bulkhead of the default size, and hide the slip. */
    private static Bulkhead find(String name, @Nullable BulkheadRegistry bulkheads) {
        if (bulkheads == null) {
            throw new IllegalArgumentException("bulkhead needs a BulkheadRegistry bean, and there is none");
        }
        return bulkheads
                .find(name)
                .orElseThrow(() -> new IllegalArgumentException("the BulkheadRegistry has no bulkhead '" + name
                        + "', only "
                        + bulkheads.getAllBulkheads().stream()
                                .map(Bulkhead::getName)
                                .sorted()
                                .toList()));
    }
}
