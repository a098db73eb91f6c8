package headgate.limits.internal.http;

import headgate.limits.Outcome;
import headgate.limits.Refusal;
import org.jspecify.annotations.Nullable;

/** What a limit learns from a response, and what a refused client is told. */
public final class HttpRules {
    /** The error type of RFC 9209, section 2.3, for every refusal by a limit. */
    public static final String PROXY_ERROR = "connection_limit_reached";

    public static final String RETRY_AFTER_SECONDS = "1";

    /** A key is held while its request waits, so a huge header must not be. */
    private static final int MAX_KEY = 256;

    private HttpRules() {}

    public static Outcome outcomeOf(int status) {
        if (status == 503 || status == 429) {
            return Outcome.OVERLOADED;
        }
        return status >= 500 ? Outcome.FAILED : Outcome.SUCCESS;
    }

    /** The key for a header's value. Requests without the header share one, so that leaving it out gains nothing. */
    public static String keyOf(@Nullable String value) {
        if (value == null) {
            return "";
        }
        // Long values, such as tokens, often differ only towards their end.
        return value.length() <= MAX_KEY ? value : value.hashCode() + value.substring(value.length() - MAX_KEY / 2);
    }

    public static String detailOf(Refusal refusal) {
        return switch (refusal) {
            case LIMIT_REACHED -> "The service is handling as many requests as it can.";
            case QUEUE_FULL -> "Too many requests are already waiting for the service.";
            case QUEUE_TIMEOUT -> "The request waited too long for its turn.";
            case DISPLACED -> "A request with a better claim took this one's place in the queue.";
        };
    }

    /** A problem body (RFC 9457). The texts are constants of ours, with nothing that JSON escapes. */
    public static String problem(String title, int status, String reason, String detail) {
        return "{\"title\":\"" + title + "\",\"status\":" + status + ",\"reason\":\"" + reason + "\",\"detail\":\""
                + detail + "\"}\n";
    }

    /** The value of Proxy-Status (RFC 9209). */
    public static String proxyStatus(String error, String reason) {
        return "headgate; error=" + error + "; details=\"" + reason + "\"";
    }
}
