package headgate.reactive.spring;

import java.security.Principal;
import java.time.Instant;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springframework.cloud.gateway.support.ServerWebExchangeUtils;
import org.springframework.context.ApplicationContext;
import org.springframework.context.i18n.LocaleContext;
import org.springframework.http.codec.multipart.Part;
import org.springframework.util.MultiValueMap;
import org.springframework.web.server.ServerWebExchange;
import org.springframework.web.server.WebSession;
import reactor.core.publisher.Mono;

/** The exchange that filters get. Spring's own, with its attributes, session and forms, is built on first use. */
final class SpringExchange implements ServerWebExchange {
    private static final String ATTRIBUTE = SpringExchange.class.getName();

    private final GatewayHandler handler;
    private final SpringRequest request;
    private final SpringResponse response;
    private @Nullable ServerWebExchange full;

    SpringExchange(GatewayHandler handler, SpringRequest request, SpringResponse response) {
        this.handler = handler;
        this.request = request;
        this.response = response;
    }

    /** Finds the original behind an exchange that filters may have wrapped. */
    static SpringExchange behind(ServerWebExchange exchange) {
        return exchange instanceof SpringExchange original ? original : exchange.getRequiredAttribute(ATTRIBUTE);
    }

    private ServerWebExchange full() {
        if (full == null) {
            ServerWebExchange made = handler.newFullExchange(request, response);
            made.getAttributes().put(ATTRIBUTE, this);
            request.parsed().setAttributesSupplier(made::getAttributes);
            full = made;
        }
        return full;
    }

    @Override
    public SpringRequest getRequest() {
        return request;
    }

    @Override
    public SpringResponse getResponse() {
        return response;
    }

    /** The gateway's handler asks for the route on every request, which alone is no reason to build a map. */
    @Override
    @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals"}) // The signature is Spring's.
    public <T> @Nullable T getAttribute(String name) {
        return full == null && name.equals(ServerWebExchangeUtils.GATEWAY_ROUTE_ATTR)
                ? (T) handler.route()
                : full().getAttribute(name);
    }

    @Override
    public Map<String, Object> getAttributes() {
        return full().getAttributes();
    }

    @Override
    public Mono<WebSession> getSession() {
        return full().getSession();
    }

    @Override
    public <T extends Principal> Mono<T> getPrincipal() {
        return Mono.empty();
    }

    @Override
    public Mono<MultiValueMap<String, String>> getFormData() {
        return full().getFormData();
    }

    @Override
    public Mono<MultiValueMap<String, Part>> getMultipartData() {
        return full().getMultipartData();
    }

    @Override
    public Mono<Void> cleanupMultipart() {
        return full == null ? Mono.empty() : full.cleanupMultipart();
    }

    @Override
    public LocaleContext getLocaleContext() {
        return full().getLocaleContext();
    }

    @Override
    public ApplicationContext getApplicationContext() {
        return handler.context();
    }

    @Override
    public boolean isNotModified() {
        return full().isNotModified();
    }

    @Override
    public boolean checkNotModified(Instant lastModified) {
        return full().checkNotModified(lastModified);
    }

    @Override
    public boolean checkNotModified(String etag) {
        return full().checkNotModified(etag);
    }

    @Override
    public boolean checkNotModified(@Nullable String etag, Instant lastModified) {
        return full().checkNotModified(etag, lastModified);
    }

    @Override
    public String transformUrl(String url) {
        return full().transformUrl(url);
    }

    @Override
    public void addUrlTransformer(Function<String, String> transformer) {
        full().addUrlTransformer(transformer);
    }

    @Override
    public String getLogPrefix() {
        return full().getLogPrefix();
    }
}
