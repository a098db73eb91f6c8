package headgate.spring;

import static java.nio.charset.StandardCharsets.US_ASCII;

import headgate.limits.Refusal;
import headgate.limits.internal.http.HttpRules;
import java.util.function.BiConsumer;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;
import org.springframework.http.MediaType;

/** The gateway's answer to a refused request. */
final class RefusalResponse {
    static final HttpStatus STATUS = HttpStatus.SERVICE_UNAVAILABLE;

    private RefusalResponse() {}

    /** Sets the headers, and returns the body. */
    static byte[] prepare(Refusal refusal, BiConsumer<String, String> headers) {
        String reason = Words.of(refusal);
        byte[] body = HttpRules.problem(STATUS.getReasonPhrase(), STATUS.value(), reason, HttpRules.detailOf(refusal))
                .getBytes(US_ASCII);
        headers.accept(HttpHeaders.RETRY_AFTER, HttpRules.RETRY_AFTER_SECONDS);
        headers.accept("Proxy-Status", HttpRules.proxyStatus(HttpRules.PROXY_ERROR, reason));
        headers.accept(HttpHeaders.CONTENT_TYPE, MediaType.APPLICATION_PROBLEM_JSON_VALUE);
        headers.accept(HttpHeaders.CONTENT_LENGTH, Integer.toString(body.length));
        return body;
    }
}
