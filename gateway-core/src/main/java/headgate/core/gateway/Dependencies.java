package headgate.core.gateway;

import headgate.core.observe.Observers;
import headgate.core.upstream.NameLookup;
import headgate.limits.LeaseStore;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** What a gateway takes from outside, so that its decisions can be tested and measured without any of it. */
public record Dependencies(
        Observers observers,
        LongSupplier nanoTime,
        NameLookup names,
        @Nullable LeaseStore store) {}
