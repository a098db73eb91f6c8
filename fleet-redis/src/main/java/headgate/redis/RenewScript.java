package headgate.redis;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import headgate.limits.LeaseStore;
import headgate.limits.LeaseStore.Claim;
import headgate.limits.LeaseStore.Grant;
import io.lettuce.core.RedisNoScriptException;
import io.lettuce.core.ScriptOutputType;
import io.lettuce.core.api.async.RedisScriptingAsyncCommands;
import io.lettuce.core.codec.Base16;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.TimeUnit;

/** Runs {@code renew.lua}, which turns a claim into a grant. */
record RenewScript(String source, String digest) {
    RenewScript(String source) {
        this(source, Base16.digest(source.getBytes(UTF_8)));
    }

    static RenewScript bundled() {
        try (InputStream in = requireNonNull(RenewScript.class.getResourceAsStream("renew.lua"))) {
            return new RenewScript(new String(in.readAllBytes(), UTF_8));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    CompletionStage<Grant> run(RedisScriptingAsyncCommands<String, String> redis, String key, Claim claim) {
        String[] keys = {key};
        String[] arguments = {
            claim.member(),
            Integer.toString(claim.limit()),
            Integer.toString(claim.need()),
            Integer.toString(claim.want()),
            Integer.toString(claim.using()),
            Long.toString(claim.epoch()),
            Long.toString(TimeUnit.MICROSECONDS.convert(LeaseStore.LEASE_LIFE))
        };
        return redis.<List<Long>>evalsha(digest, ScriptOutputType.MULTI, keys, arguments)
                .exceptionallyCompose(failure -> failure instanceof RedisNoScriptException
                        ? redis.<List<Long>>eval(source, ScriptOutputType.MULTI, keys, arguments)
                        : CompletableFuture.<List<Long>>failedFuture(failure))
                .thenApply(RenewScript::grant);
    }

    private static Grant grant(List<Long> reply) {
        return new Grant(
                reply.get(0).intValue(), reply.get(1).intValue(), reply.get(2) == 1, reply.get(3), reply.get(4) == 1);
    }
}
