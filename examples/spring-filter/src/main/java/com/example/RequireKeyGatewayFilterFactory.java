package com.example;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.MessageDigest;
import java.util.List;
import org.springframework.cloud.gateway.filter.GatewayFilter;
import org.springframework.cloud.gateway.filter.factory.AbstractGatewayFilterFactory;
import org.springframework.http.HttpStatus;
import org.springframework.stereotype.Component;

/** The filter {@code RequireKey=KEY}, which answers 403 unless the request's X-Key header holds the key. */
@Component
public class RequireKeyGatewayFilterFactory
        extends AbstractGatewayFilterFactory<RequireKeyGatewayFilterFactory.Config> {
    /** The filter's arguments, which Spring binds. */
    public static class Config {
        private byte[] key;

        public void setKey(String key) {
            // Spring leaves a placeholder as it is when the variable is not set.
            if (key.isBlank() || key.startsWith("${")) {
                throw new IllegalArgumentException("RequireKey has no key: " + key);
            }
            this.key = key.getBytes(UTF_8);
        }
    }

    public RequireKeyGatewayFilterFactory() {
        super(Config.class);
    }

    @Override
    public List<String> shortcutFieldOrder() {
        return List.of("key");
    }

    @Override
    public GatewayFilter apply(Config config) {
        return (exchange, chain) -> {
            String given = exchange.getRequest().getHeaders().getFirst("X-Key");
            if (given != null && MessageDigest.isEqual(given.getBytes(UTF_8), config.key)) {
                return chain.filter(exchange);
            }
            exchange.getResponse().setStatusCode(HttpStatus.FORBIDDEN);
            return exchange.getResponse().setComplete();
        };
    }
}
