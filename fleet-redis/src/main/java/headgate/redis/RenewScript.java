package headgate.redis;

import headgate.limits.LeaseStore;
import headgate.limits.LeaseStore.Claim;
import headgate.limits.LeaseStore.Grant;
import io.lettuce.core.api.async.RedisScriptingAsyncCommands;
import java.util.List;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.TimeUnit;

/** Runs {@code renew.lua}, which turns a claim into a grant. */
record RenewScript(Script script) {
    RenewScript(String source) {
        this(new Script(source));
    }

    static RenewScript bundled() {
        return new RenewScript(Script.bundled("renew.lua"));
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
        return script.run(redis, keys, arguments).thenApply(RenewScript::grant);
    }

    private static Grant grant(List<Long> reply) {
        return new Grant(
                reply.get(0).intValue(), reply.get(1).intValue(), reply.get(2) == 1, reply.get(3), reply.get(4) == 1);
    }
}
