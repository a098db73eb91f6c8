package headgate.redis;

import headgate.limits.internal.fleet.RateStore.Spending;
import io.lettuce.core.api.async.RedisScriptingAsyncCommands;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletionStage;

/** Runs {@code spend.lua}, which keeps the fleet's token buckets. */
final class SpendScript {
    private static final Script SCRIPT = Script.bundled("spend.lua");

    private SpendScript() {}

    static CompletionStage<List<Long>> run(
            RedisScriptingAsyncCommands<String, String> redis, String keyPrefix, List<Spending> batch) {
        List<String> keys = new ArrayList<>();
        List<String> arguments = new ArrayList<>();
        for (Spending each : batch) {
            String limit = keyPrefix + "rate:" + URLEncoder.encode(each.limit(), StandardCharsets.UTF_8);
            keys.add(limit + ":" + each.key());
            keys.add(limit);
            arguments.add(Long.toString(each.tokens()));
            arguments.add(Double.toString(each.overNanos() / 1e9));
            arguments.add(Double.toString(each.perSecond()));
            arguments.add(Integer.toString(each.burst()));
        }
        return SCRIPT.run(redis, keys.toArray(String[]::new), arguments.toArray(String[]::new));
    }
}
