package headgate.reactive.server;

import headgate.core.call.Step;
import headgate.core.upstream.Endpoint;
import headgate.core.upstream.IdleConnections;
import headgate.reactive.io.Loop;
import io.netty.channel.ChannelException;
import io.netty.util.concurrent.ScheduledFuture;
import java.nio.ByteBuffer;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The connections to servers on one event loop. */
public final class ServerConnections {
    private static final long SWEEP_MILLIS = 250;

    final Loop loop;
    final IdleConnections<Http1Codec> idle = new IdleConnections<>(System::nanoTime);
    private final ByteBuffer scratch = ByteBuffer.allocateDirect(1);

    public ServerConnections(Loop loop) {
        this.loop = loop;
        ScheduledFuture<?> _ = loop.events.scheduleWithFixedDelay(
                () -> idle.takeExpired().forEach(Http1Codec::close), SWEEP_MILLIS, SWEEP_MILLIS, TimeUnit.MILLISECONDS);
    }

    /** A codec for one attempt, on a kept-alive connection if one may be used. Null if no socket can be opened. */
    public @Nullable ServerCodec open(Step.Forward forward, ServerCodec.Listener listener) {
        Http1Codec codec = forward.needsNewConnection() ? null : takeIdle(forward.endpoint(), !forward.replayable());
        if (codec == null) {
            if (loop.events.isShuttingDown()) {
                return null;
            }
            try {
                codec = new Http1Codec(this, forward.endpoint());
            } catch (ChannelException _) {
                return null;
            }
        }
        codec.lendTo(listener);
        return codec;
    }

    /** {@code verify} spends a system call to be surer that the server has not closed the connection. */
    private @Nullable Http1Codec takeIdle(Endpoint endpoint, boolean verify) {
        for (Http1Codec codec = idle.take(endpoint); codec != null; codec = idle.take(endpoint)) {
            if (codec.channel().isActive() && (!verify || loop.transport.isQuiet(codec.channel(), scratch))) {
                return codec;
            }
            codec.close();
        }
        return null;
    }
}
