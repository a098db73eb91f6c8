package headgate.spring;

import headgate.limits.LeaseStore;
import headgate.limits.Limiter;
import headgate.limits.Scope;
import io.github.resilience4j.bulkhead.BulkheadRegistry;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.source.InvalidConfigurationPropertyValueException;

/** The application's limits. Inject it to put other work than requests behind one of them. */
public final class HeadgateLimits implements AutoCloseable {
    private final Map<String, NamedLimit> byName = new LinkedHashMap<>();

    HeadgateLimits(
            HeadgateProperties properties,
            @Nullable BulkheadRegistry bulkheads,
            @Nullable LeaseStore store,
            RequestThreads threads) {
        int queueShare = threads.queueShare(properties.limits().values());
        properties.limits().forEach((name, settings) -> {
            try {
                if (settings.scope() == Scope.FLEET && store == null) {
                    throw new IllegalArgumentException("scope: fleet needs a LeaseStore bean, and there is none");
                }
                Limiter limiter = Limiter.builder(LimitSpecs.of(settings, bulkheads, queueShare))
                        .name(name)
                        .store(store)
                        .build();
                byName.put(name, new NamedLimit(name, settings, limiter));
            } catch (IllegalArgumentException e) {
                close();
                throw new InvalidConfigurationPropertyValueException(
                        "headgate.limits." + name, settings, e.getMessage());
            }
        });
    }

    /**
     * The limiter of {@code headgate.limits.NAME}.
     *
     * @throws IllegalArgumentException if there is no such limit
     */
    public Limiter limiter(String name) {
        return named(name).limiter;
    }

    NamedLimit named(String name) {
        NamedLimit limit = byName.get(name);
        if (limit == null) {
            throw new IllegalArgumentException("headgate.limits has no limit '" + name + "', only " + byName.keySet());
        }
        return limit;
    }

    Collection<NamedLimit> all() {
        return byName.values();
    }

    /** Gives a fleet's permits back. Spring calls it when the application stops. */
    @Override
    public void close() {
        byName.values().forEach(limit -> limit.limiter.close());
    }
}
