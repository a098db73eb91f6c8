package headgate.core.config;

import headgate.limits.internal.yaml.Quantities;
import java.time.Duration;

/** So many requests in so much time. */
public record Rate(long count, Duration per) {
    public double perSecond() {
        return count * 1e9 / per.toNanos();
    }

    @Override
    public String toString() {
        return count + "/" + Quantities.TIMEOUT.write(per).toString().replaceFirst("^1(?=\\D)", "");
    }
}
