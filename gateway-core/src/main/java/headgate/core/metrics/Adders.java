package headgate.core.metrics;

import java.util.Arrays;
import java.util.concurrent.atomic.LongAdder;

/** Rows of counters that the request path reaches by index. */
final class Adders {
    private Adders() {}

    static LongAdder[] of(int length) {
        LongAdder[] adders = new LongAdder[length];
        Arrays.setAll(adders, _ -> new LongAdder());
        return adders;
    }
}
