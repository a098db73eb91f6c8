package headgate.redis;

import headgate.limits.LeaseStore;
import headgate.limits.internal.fleet.RateStore;
import io.lettuce.core.ClientOptions;
import io.lettuce.core.RedisClient;
import io.lettuce.core.RedisURI;
import io.lettuce.core.SocketOptions;
import io.lettuce.core.TimeoutOptions;
import io.lettuce.core.api.StatefulRedisConnection;
import io.lettuce.core.codec.StringCodec;
import io.lettuce.core.resource.ClientResources;
import io.lettuce.core.resource.DefaultEventLoopGroupProvider;
import io.netty.resolver.DefaultAddressResolverGroup;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One connection to one server, shared by all limits. After any failure the next claim connects anew, which also
 * looks the name up again and so follows a failover. Lettuce's own reconnection is off: it would replay old claims.
 */
final class RedisStore implements LeaseStore, RateStore {
    /** For connecting, and for an answer. Limiters give up sooner; this is when the connection is given up. */
    private static final Duration TIMEOUT = Duration.ofSeconds(2);
    /** How long closing waits for the last claims, which give leases back. */
    private static final long FAREWELL_MILLIS = 500;

    private final RedisURI address;
    private final String keyPrefix;
    private final RenewScript script;
    private final DefaultEventLoopGroupProvider eventLoops = new DefaultEventLoopGroupProvider(1);
    private final ClientResources resources;
    private final RedisClient client;
    private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor(
            Thread.ofPlatform().name("headgate-leases").daemon().factory());

    private @Nullable CompletableFuture<StatefulRedisConnection<String, String>> connection;
    /** The server answers in order, so once this has its answer, all have. */
    private volatile CompletableFuture<?> lastClaim = CompletableFuture.completedFuture(true);

    RedisStore(RedisURI address, String namespace, RenewScript script) {
        address.setTimeout(TIMEOUT);
        this.address = address;
        // Escaped, to keep namespace "a:b" with name "c" apart from "a" with "b:c".
        this.keyPrefix = "headgate:" + URLEncoder.encode(namespace, StandardCharsets.UTF_8) + ":";
        this.script = script;
        resources = ClientResources.builder()
                .eventLoopGroupProvider(eventLoops)
                .computationThreadPoolSize(2)
                .addressResolverGroup(DefaultAddressResolverGroup.INSTANCE)
                .build();
        client = RedisClient.create(resources);
        client.setOptions(ClientOptions.builder()
                .autoReconnect(false)
                .socketOptions(SocketOptions.builder().connectTimeout(TIMEOUT).build())
                .timeoutOptions(TimeoutOptions.enabled())
                .build());
        // Starts connecting, so that the client's classes load here and not while a call waits for the first lease.
        var _ = connection();
    }

    @Override
    public CompletionStage<Grant> renew(Claim claim) {
        String key = keyPrefix + claim.name();
        return send(redis -> script.run(redis.async(), key, claim));
    }

    @Override
    public CompletionStage<List<Long>> spend(List<Spending> batch) {
        return send(redis -> SpendScript.run(redis.async(), keyPrefix, batch));
    }

    private <T> CompletionStage<T> send(Function<StatefulRedisConnection<String, String>, CompletionStage<T>> command) {
        var used = connection();
        CompletableFuture<T> answer = used.thenCompose(command);
        lastClaim = answer;
        return answer.whenComplete((_, failure) -> {
            if (failure != null) {
                discard(used);
            }
        });
    }

    @Override
    public void schedule(Runnable task, Duration delay) {
        var _ = timer.schedule(task, delay.toNanos(), TimeUnit.NANOSECONDS);
    }

    @Override
    public void close() {
        timer.shutdown();
        try {
            timer.awaitTermination(FAREWELL_MILLIS, TimeUnit.MILLISECONDS);
            lastClaim.get(FAREWELL_MILLIS, TimeUnit.MILLISECONDS);
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        } catch (ExecutionException | TimeoutException _) {
            // A lease that could not be given back lapses.
        }
        var _ = client.shutdownAsync(0, FAREWELL_MILLIS, TimeUnit.MILLISECONDS).whenComplete((_, _) -> {
            var _ = resources.shutdown(0, FAREWELL_MILLIS, TimeUnit.MILLISECONDS);
            var _ = eventLoops.shutdown(0, FAREWELL_MILLIS, TimeUnit.MILLISECONDS);
        });
    }

    private synchronized CompletableFuture<StatefulRedisConnection<String, String>> connection() {
        if (connection == null || isBroken(connection)) {
            if (connection != null) {
                discard(connection);
            }
            connection = client.connectAsync(StringCodec.UTF8, address).toCompletableFuture();
        }
        return connection;
    }

    /** A server may close a connection and be well, so one found closed is replaced without failing a claim. */
    private static boolean isBroken(CompletableFuture<StatefulRedisConnection<String, String>> attempt) {
        return attempt.isCompletedExceptionally()
                || (attempt.isDone() && !attempt.resultNow().isOpen());
    }

    @SuppressWarnings("ReferenceEquality") // A late failure of an old connection must not close its successor.
    private synchronized void discard(CompletableFuture<StatefulRedisConnection<String, String>> failed) {
        if (failed == connection) {
            connection = null;
            var _ = failed.thenCompose(StatefulRedisConnection::closeAsync);
        }
    }
}
