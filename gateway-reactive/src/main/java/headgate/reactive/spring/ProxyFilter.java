package headgate.reactive.spring;

import headgate.core.http.Fields;
import headgate.reactive.client.ClientExchange;
import headgate.reactive.client.ClientResponse;
import java.net.URI;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.springframework.cloud.gateway.filter.GatewayFilterChain;
import org.springframework.cloud.gateway.filter.GlobalFilter;
import org.springframework.cloud.gateway.filter.headers.HttpHeadersFilter;
import org.springframework.cloud.gateway.support.ServerWebExchangeUtils;
import org.springframework.core.Ordered;
import org.springframework.core.io.buffer.DataBuffer;
import org.springframework.http.HttpHeaders;
import org.springframework.http.server.reactive.ServerHttpRequest;
import org.springframework.util.StringUtils;
import org.springframework.web.server.ServerWebExchange;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/**
 * The routing filter for {@code headgate://pools}. Like the stock one, it completes once the response has its status
 * and headers, and leaves the body to {@link ResponseFilter}.
 */
final class ProxyFilter implements GlobalFilter, Ordered {
    /** The URL that Spring made from the route, to tell whether a later filter has set another. */
    static final String ROUTE_URL = ProxyFilter.class.getName() + ".routeUrl";

    private final List<HttpHeadersFilter> headersFilters;

    ProxyFilter(List<HttpHeadersFilter> headersFilters) {
        this.headersFilters = headersFilters;
    }

    @Override
    public int getOrder() {
        return LOWEST_PRECEDENCE;
    }

    @Override
    public Mono<Void> filter(ServerWebExchange exchange, GatewayFilterChain chain) {
        Dispatch dispatch = Dispatch.behind(exchange);
        if (!dispatch.isFiltered()) {
            return dispatch.call(dispatch.client(), dispatch.client()::body);
        }
        URI url = exchange.getAttribute(ServerWebExchangeUtils.GATEWAY_REQUEST_URL_ATTR);
        if (ServerWebExchangeUtils.isAlreadyRouted(exchange) || (url != null && !Pools.hasScheme(url))) {
            return chain.filter(exchange);
        }
        boolean urlWasSet = url != null && !url.equals(exchange.getAttribute(ROUTE_URL));
        removeAnswerHeaders(exchange);
        URI uri = url != null && urlWasSet ? url : exchange.getRequest().getURI();
        return call(dispatch, exchange, uri)
                .then(Mono.fromRunnable(() -> showHead(Objects.requireNonNull(dispatch.answer()), exchange)));
    }

    private Mono<Void> call(Dispatch dispatch, ServerWebExchange exchange, URI uri) {
        ClientExchange client = dispatch.client();
        SpringRequest original = dispatch.request();
        ServerHttpRequest request = exchange.getRequest();
        if (request.equals(original) && uri.equals(original.getURI()) && headersFilters.isEmpty()) {
            return dispatch.call(client, original.getBody()::claim);
        }
        Flux<DataBuffer> body = request.getBody();
        boolean sameBody = body.equals(original.getBody());
        HttpHeaders framing = sameBody ? original.getHeaders() : request.getHeaders();
        long length = framing.getContentLength();
        boolean open = framing.containsHeader(HttpHeaders.TRANSFER_ENCODING)
                || original.getHeaders().getContentLength() > 0
                || original.getHeaders().containsHeader(HttpHeaders.TRANSFER_ENCODING)
                || client.streamContinues();
        FilteredHead head = new FilteredHead(
                request.getMethod().equals(original.getMethod())
                        ? client.method()
                        : request.getMethod().name(),
                RequestUri.target(client.target(), original.getURI(), uri),
                client.protocol(),
                FilteredHead.linesOf(HttpHeadersFilter.filterRequest(headersFilters, exchange)),
                length,
                length > 0 || (length < 0 && open));
        return dispatch.call(
                head, sameBody ? original.getBody()::claim : () -> dispatch.takeIn(body, length, client.body()));
    }

    /** Sets what the stock routing filter does, since stock filters such as Retry and ModifyResponseBody rely on it. */
    private void showHead(ClientResponse answer, ServerWebExchange exchange) {
        exchange.getResponse().setRawStatusCode(answer.status());
        HttpHeaders shown = exchange.getResponse().getHeaders();
        Set<String> names = new HashSet<>();
        exchange.getAttributes().put(ServerWebExchangeUtils.CLIENT_RESPONSE_HEADER_NAMES, names);
        String type = answer.fields().first(HttpHeaders.CONTENT_TYPE);
        if (StringUtils.hasLength(type)) {
            exchange.getAttributes().put(ServerWebExchangeUtils.ORIGINAL_RESPONSE_CONTENT_TYPE_ATTR, type);
        }
        filtered(answer.fields(), exchange).forEach((name, value) -> {
            names.add(name);
            shown.add(name, value);
        });
    }

    private Fields filtered(Fields fields, ServerWebExchange exchange) {
        if (headersFilters.isEmpty()) {
            return fields;
        }
        HttpHeaders received = new HttpHeaders();
        fields.forEach(received::add);
        HttpHeaders headers =
                HttpHeadersFilter.filter(headersFilters, received, exchange, HttpHeadersFilter.Type.RESPONSE);
        return sink -> headers.forEach((name, values) -> values.forEach(value -> sink.add(name, value)));
    }

    /** Takes the headers of an answer that will not be sent out of the response. */
    static void removeAnswerHeaders(ServerWebExchange exchange) {
        if (exchange.getAttributes().remove(ServerWebExchangeUtils.CLIENT_RESPONSE_HEADER_NAMES) instanceof Set<?> names
                && !exchange.getResponse().isCommitted()) {
            names.forEach(name -> exchange.getResponse().getHeaders().remove(name.toString()));
        }
    }
}
