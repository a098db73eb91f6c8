package headgate.core.http;

import headgate.limits.Refusal;
import headgate.limits.internal.http.HttpRules;
import java.util.Locale;

/** Why the gateway answered a request itself. The same word appears in the body, the log and metric labels. */
public enum Reason {
    LIMIT_REACHED(Refusal.LIMIT_REACHED),
    QUEUE_FULL(Refusal.QUEUE_FULL),
    QUEUE_TIMEOUT(Refusal.QUEUE_TIMEOUT),
    DISPLACED(Refusal.DISPLACED),
    DRAINING(503, "proxy_internal_response", "The gateway is shutting down."),
    TOO_MANY_CONNECTIONS(503, "proxy_internal_response", "The gateway has as many connections as it can hold."),
    NO_HEALTHY_SERVER(503, "destination_unavailable", "No server of the service is healthy."),
    THREADS_EXHAUSTED(503, "proxy_internal_response", "The gateway has no thread free for the request."),
    MEMORY_EXHAUSTED(503, "proxy_internal_response", "The gateway has no memory free for the request."),
    SPILL_FAILED(500, "proxy_internal_error", "The gateway could not read the request's body back from its disk."),
    CONNECT_FAILED(502, "connection_refused", "The gateway could not connect to the service."),
    BAD_CERTIFICATE(CONNECT_FAILED, "tls_certificate_error", "The service's certificate could not be verified."),
    TLS_FAILED(CONNECT_FAILED, "tls_protocol_error", "The TLS handshake with the service failed."),
    BAD_RESPONSE(502, "http_protocol_error", "The service's response was not valid HTTP."),
    SERVER_CLOSED(502, "connection_terminated", "The service closed the connection before it had answered."),
    WRONG_PROTOCOL(502, "http_protocol_error", "The service does not speak HTTP/2, which the gateway is set to use."),
    STREAM_REFUSED(502, "connection_terminated", "The service turned the request away each time that it was sent."),
    CONNECT_TIMEOUT(504, "connection_timeout", "The service did not accept a connection in time."),
    RESPONSE_TIMEOUT(504, "http_response_timeout", "The service did not answer in time."),
    DEADLINE_EXCEEDED(504, "http_response_timeout", "The time that the client allowed for the request has run out."),
    WEBSOCKET_UNSUPPORTED(
            501, "proxy_configuration_error", "WebSockets are not carried to a service that speaks HTTP/2."),
    BAD_REQUEST(400, "http_request_error", "The request is malformed, or can be read in two ways."),
    RATE_LIMITED(429, "http_request_denied", "The client has sent more requests than the route's rate allows."),
    FORBIDDEN(403, "http_request_denied", "The client's address may not use this route."),
    NO_ROUTE(404, "destination_not_found", "No route matches the request."),
    CLIENT_TIMEOUT(408, "http_request_error", "The request arrived too slowly."),
    BODY_TOO_LARGE(413, "http_request_error", "The request's body is larger than the gateway accepts."),
    HEAD_TOO_LARGE(431, "http_request_error", "The request's head is larger than the gateway accepts.");

    private final int status;
    private final String word;
    private final Reason counted;

    /** The error type of RFC 9209, section 2.3. */
    final String proxyError;

    final String detail;

    Reason(int status, String proxyError, String detail) {
        this.status = status;
        this.proxyError = proxyError;
        this.detail = detail;
        this.word = name().toLowerCase(Locale.ROOT).replace('_', '-');
        this.counted = this;
    }

    Reason(Refusal refusal) {
        this(503, HttpRules.PROXY_ERROR, HttpRules.detailOf(refusal));
    }

    /** A case of {@code general} that has the same word, and says more in its answer. */
    Reason(Reason general, String proxyError, String detail) {
        this.status = general.status;
        this.proxyError = proxyError;
        this.detail = detail;
        this.word = general.word;
        this.counted = general;
    }

    /** The reason that this one is counted under: itself, or the one whose word it shares. */
    public Reason counted() {
        return counted;
    }

    public int status() {
        return status;
    }

    public String word() {
        return word;
    }

    /** The status's reason phrase, which is also the problem's title. */
    public String phrase() {
        return OwnAnswer.phraseOf(status);
    }
}
