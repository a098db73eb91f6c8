package headgate.redis;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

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

/** A Lua script that returns numbers. Its source is sent only when the server does not know it. */
record Script(String source, String digest) {
    Script(String source) {
        this(source, Base16.digest(source.getBytes(UTF_8)));
    }

    static Script bundled(String name) {
        try (InputStream in = requireNonNull(Script.class.getResourceAsStream(name))) {
            return new Script(new String(in.readAllBytes(), UTF_8));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    CompletionStage<List<Long>> run(
            RedisScriptingAsyncCommands<String, String> redis, String[] keys, String[] arguments) {
        return redis.<List<Long>>evalsha(digest, ScriptOutputType.MULTI, keys, arguments)
                .exceptionallyCompose(failure -> failure instanceof RedisNoScriptException
                        ? redis.<List<Long>>eval(source, ScriptOutputType.MULTI, keys, arguments)
                        : CompletableFuture.<List<Long>>failedFuture(failure));
    }
}
