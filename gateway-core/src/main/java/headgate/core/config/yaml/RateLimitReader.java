package headgate.core.config.yaml;

import headgate.core.config.Rate;
import headgate.core.config.RateLimitConfig;
import headgate.limits.Mode;
import headgate.limits.Scope;
import headgate.limits.internal.yaml.Form;
import headgate.limits.internal.yaml.Quantities;
import headgate.limits.internal.yaml.Section;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads a route's {@code rate-limit}. */
final class RateLimitReader {
    private static final int MOST = 1_000_000_000;
    private static final Duration LONGEST = Duration.ofDays(365);
    private static final Form<Rate> RATE = Form.of(RateLimitReader::rate);
    private static final Pattern WRITTEN =
            Pattern.compile("(\\d[\\d_, ]*?)(\\.\\d{1,2})? ?(?:r|req|requests?)? ?(?:/|per|p(?=[smh]$)) ?(.++)");

    private RateLimitReader() {}

    static @Nullable RateLimitConfig read(Section section, LimitReader limits) {
        Rate rate = section.required("rate", RATE, "10/s");
        int oneSecond = rate == null ? 1 : Math.clamp((long) Math.ceil(rate.perSecond()), 1, MOST);
        int burst = section.get("burst", Form.between(1, MOST), oneSecond);
        var by = LimitReader.keyedBy(section, "by");
        Mode mode = section.get("mode", Form.choice(Mode.class), Mode.ENFORCE);
        Scope scope = section.get("scope", Form.choice(Scope.class), Scope.INSTANCE);
        limits.checkScope(section, scope);
        return rate == null ? null : new RateLimitConfig(rate, burst, by, mode, scope);
    }

    private static Rate rate(String text) {
        Matcher written = WRITTEN.matcher(text.toLowerCase(Locale.ROOT));
        if (!written.matches()) {
            throw new IllegalArgumentException("is not a rate; write requests in a time, such as 10/s, 6/m or 100/15m");
        }
        String unit = written.group(3);
        Duration per = Quantities.TIMEOUT.read(Character.isLetter(unit.charAt(0)) ? "1" + unit : unit);
        String fraction = written.group(2) == null ? "" : written.group(2);
        BigDecimal count =
                new BigDecimal(Form.between(0, MOST).read(written.group(1).strip()) + fraction).stripTrailingZeros();
        if (count.signum() == 0) {
            throw new IllegalArgumentException("lets nothing through; to refuse all, write respond: {status: 429}");
        }
        // 0.5/s is 5/10s.
        int shift = Math.max(0, count.scale());
        Rate rate = new Rate(count.movePointRight(shift).longValueExact(), per.multipliedBy(Math.powExact(10L, shift)));
        if (rate.perSecond() > MOST || rate.count() > MOST || rate.per().compareTo(LONGEST) > 0) {
            throw new IllegalArgumentException("is out of range; it goes from 1/365d to " + MOST + "/s");
        }
        return rate;
    }
}
