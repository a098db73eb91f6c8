package headgate.perf.load;

import io.netty.channel.EventLoop;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Makes the callers of one load, in its target's protocol. Used only on its event loop. */
final class Callers {
    private static final int CALLERS_PER_HTTP2_CONNECTION = 8;

    private final Target target;
    private final EventLoop loop;
    private @Nullable Http2Connection shared;
    private int sharing;

    Callers(Target target, EventLoop loop) {
        this.target = target;
        this.loop = loop;
    }

    Caller create(Consumer<Caller> onClosed) {
        if (target.protocol() != Protocol.HTTP2) {
            return new Connection(target, loop, onClosed);
        }
        if (shared == null || !shared.takesStreams() || sharing == CALLERS_PER_HTTP2_CONNECTION) {
            shared = new Http2Connection(target, loop);
            sharing = 0;
        }
        sharing++;
        return new Http2Caller(target, shared, onClosed);
    }
}
