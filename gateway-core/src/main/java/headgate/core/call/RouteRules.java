package headgate.core.call;

import headgate.core.config.RouteConfig;
import headgate.core.http.ClientRequest;
import headgate.core.http.Forwarding;
import headgate.core.http.OwnAnswer;
import headgate.core.http.Redirect;
import headgate.core.observe.CallObserver;
import headgate.core.routing.Router;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/** One route of the file, compiled: whom it lets in, and which pool or answer they get. */
public final class RouteRules {
    private final RouteConfig config;
    private final MessageEdits edits;
    private final @Nullable RateLimit rateLimit;
    private final List<Route> pools;
    private final int[] weightsUpTo;
    private final CallObserver observer;
    private final @Nullable Redirect redirect;
    private final ByteBuffer body;

    /**
     * @param pools in the order of the route's weights
     * @param observer for the calls of a route that has no pool
     */
    public RouteRules(
            RouteConfig config,
            MessageEdits topLevel,
            @Nullable RateLimit rateLimit,
            List<Route> pools,
            CallObserver observer) {
        this.config = config;
        this.edits = topLevel.then(config.requestHeaders(), config.responseHeaders());
        this.pools = List.copyOf(pools);
        this.rateLimit = rateLimit;
        this.observer = observer;
        this.weightsUpTo = config.pool().byName().values().stream()
                .mapToInt(weight -> weight)
                .toArray();
        Arrays.parallelPrefix(weightsUpTo, Integer::sum);
        this.redirect = config.redirect() == null ? null : new Redirect(config.redirect());
        String text = config.respond() == null ? "" : config.respond().body();
        this.body = ByteBuffer.wrap(text.getBytes(StandardCharsets.UTF_8)).asReadOnlyBuffer();
    }

    public RouteConfig config() {
        return config;
    }

    /** The limit that the route's pools share. */
    public @Nullable RequestLimit ownLimit() {
        return pools.isEmpty() ? null : pools.getFirst().ownLimit();
    }

    public @Nullable RateLimit rateLimit() {
        return rateLimit;
    }

    MessageEdits edits() {
        return edits;
    }

    CallObserver observer() {
        return observer;
    }

    /** Null if the route answers by itself. */
    @Nullable
    Route choosePool() {
        if (pools.size() <= 1) {
            return pools.isEmpty() ? null : pools.getFirst();
        }
        int drawn = ThreadLocalRandom.current().nextInt(weightsUpTo[weightsUpTo.length - 1]);
        int chosen = 0;
        while (weightsUpTo[chosen] <= drawn) {
            chosen++;
        }
        return pools.get(chosen);
    }

    /** The redirect or the fixed response of a route that has no pool. */
    OwnAnswer answer(ClientRequest request, Forwarding forwarding, Router.Match match) {
        if (redirect != null) {
            return redirect.answer(request, forwarding, config.stripPrefix() ? match.rest() : match.target());
        }
        RouteConfig.Respond respond = Objects.requireNonNull(config.respond());
        return OwnAnswer.of(
                respond.status(),
                sink -> {
                    if (body.hasRemaining()) {
                        sink.add("Content-Type", respond.contentType());
                    }
                },
                body,
                forwarding.requestId());
    }
}
