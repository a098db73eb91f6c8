package headgate.reactive;

import java.util.Map;
import org.springframework.cloud.gateway.filter.headers.HttpHeadersFilter;
import org.springframework.cloud.gateway.route.RouteLocator;
import org.springframework.cloud.gateway.route.builder.RouteLocatorBuilder;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.server.ResponseStatusException;
import org.springframework.web.server.WebFilter;
import reactor.core.publisher.Mono;

/** The other kinds of bean that a Spring Cloud Gateway application has. */
@Configuration(proxyBeanMethods = false)
class ExampleBeans {
    @Bean
    RouteLocator routesInJava(RouteLocatorBuilder builder) {
        return builder.routes()
                .route(
                        "rewritten",
                        route -> route.path("/rewritten")
                                .filters(filters -> filters.modifyRequestBody(
                                                String.class, String.class, (_, body) -> Mono.just("<" + body + ">"))
                                        .modifyResponseBody(
                                                String.class, String.class, (_, body) -> Mono.just(body + "!")))
                                .uri("headgate://pools"))
                .route(
                        "read",
                        route -> route.path("/read")
                                .and()
                                .readBody(String.class, "urgent"::equals)
                                .filters(filters -> filters.addRequestHeader("X-Tag", "read"))
                                .uri("headgate://pools"))
                .build();
    }

    @Bean
    WebFilter login() {
        return (exchange, chain) -> exchange.getRequest().getHeaders().containsHeader("X-Stranger")
                ? Mono.error(new ResponseStatusException(HttpStatus.UNAUTHORIZED))
                : chain.filter(exchange);
    }

    @Bean
    HttpHeadersFilter renaming() {
        return (headers, _) -> {
            HttpHeaders copy = HttpHeaders.copyOf(headers);
            headers.getOrEmpty("X-Old-Tag").forEach(value -> copy.add("X-Tag", value));
            return copy;
        };
    }

    @RestController
    static class Greetings {
        @GetMapping("/hello")
        Map<String, String> hello(@RequestParam String name) {
            return Map.of("hello", name);
        }
    }
}
