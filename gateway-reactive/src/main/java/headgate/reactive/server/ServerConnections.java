package headgate.reactive.server;

import headgate.core.call.Step;
import headgate.core.upstream.Endpoint;
import headgate.core.upstream.Http2Connections;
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
    private final Http2Connections<Http2Socket> shared;
    private final ByteBuffer scratch = ByteBuffer.allocateDirect(1);

    public ServerConnections(Loop loop) {
        this.loop = loop;
        this.shared = new Http2Connections<>(System::nanoTime, connection -> new Http2Socket(loop, connection));
        ScheduledFuture<?> _ =
                loop.events.scheduleWithFixedDelay(this::sweep, SWEEP_MILLIS, SWEEP_MILLIS, TimeUnit.MILLISECONDS);
    }

    private void sweep() {
        idle.takeExpired().forEach(Http1Codec::close);
        shared.tick();
    }

    /** A codec for one attempt, on a kept-alive connection if one may be used. Null if no socket can be opened. */
    public @Nullable ServerCodec open(Step.Forward forward, ServerCodec.Listener listener) {
        if (loop.events.isShuttingDown()) {
            return null;
        }
        if (forward.endpoint().isHttp2()) {
            return new Http2Codec(forward.lease(shared), listener);
        }
        Http1Codec codec = forward.needsNewConnection() ? null : takeIdle(forward.endpoint(), !forward.replayable());
        if (codec == null) {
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
