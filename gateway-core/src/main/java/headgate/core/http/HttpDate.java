package headgate.core.http;

import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;

/** The Date field's value, formatted once a second. */
public final class HttpDate {
    private record Formatted(long second, String text) {}

    private static volatile Formatted latest = new Formatted(-1, "");

    private HttpDate() {}

    public static String now() {
        long second = System.currentTimeMillis() / 1000;
        Formatted known = latest;
        if (known.second != second) {
            latest = known = new Formatted(second, format(second));
        }
        return known.text;
    }

    /** HTTP wants a day of two digits, where RFC 1123 allows one. */
    static String format(long second) {
        String text = DateTimeFormatter.RFC_1123_DATE_TIME.format(
                Instant.ofEpochSecond(second).atOffset(ZoneOffset.UTC));
        return text.charAt(6) == ' ' ? text.substring(0, 5) + '0' + text.substring(5) : text;
    }
}
