package headgate.contract.harness;

import io.undertow.server.HandlerWrapper;
import io.undertow.server.handlers.builder.HandlerBuilder;
import io.undertow.util.HttpString;
import java.util.Map;
import java.util.Set;

/** A user's own Undertow handler, named {@code echo}. It answers with the request's body, through blocking streams. */
public final class EchoHandler implements HandlerBuilder {
    @Override
    public String name() {
        return "echo";
    }

    @Override
    public Map<String, Class<?>> parameters() {
        return Map.of();
    }

    @Override
    public Set<String> requiredParameters() {
        return Set.of();
    }

    @Override
    public String defaultParameter() {
        return null;
    }

    @Override
    public HandlerWrapper build(Map<String, Object> config) {
        return _ -> exchange -> {
            exchange.startBlocking();
            byte[] body = exchange.getInputStream().readAllBytes();
            exchange.getResponseHeaders()
                    .put(
                            new HttpString("X-Virtual"),
                            String.valueOf(Thread.currentThread().isVirtual()));
            exchange.getOutputStream().write(body);
        };
    }
}
