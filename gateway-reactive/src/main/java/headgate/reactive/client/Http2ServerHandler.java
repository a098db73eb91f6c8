package headgate.reactive.client;

import headgate.core.http.WireLimits;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelPromise;
import io.netty.handler.codec.http2.AbstractHttp2ConnectionHandlerBuilder;
import io.netty.handler.codec.http2.Http2ConnectionDecoder;
import io.netty.handler.codec.http2.Http2ConnectionEncoder;
import io.netty.handler.codec.http2.Http2ConnectionHandler;
import io.netty.handler.codec.http2.Http2Exception;
import io.netty.handler.codec.http2.Http2FrameListener;
import io.netty.handler.codec.http2.Http2Settings;
import java.util.LinkedHashSet;
import java.util.SequencedSet;
import java.util.function.Consumer;

/** Netty's HTTP/2 server, which here drops the frames that a client sent before it saw our reset (RFC 9113 5.1). */
final class Http2ServerHandler extends Http2ConnectionHandler {
    /** Many times the streams that can be open, so it covers those reset within a round trip. */
    private static final int REMEMBERED_RESETS = 8 * WireLimits.MAX_STREAMS;

    private final SequencedSet<Integer> resetByUs = new LinkedHashSet<>();
    private final Consumer<Http2Exception> onClientError;

    private Http2ServerHandler(
            Http2ConnectionDecoder decoder,
            Http2ConnectionEncoder encoder,
            Http2Settings settings,
            Consumer<Http2Exception> onClientError) {
        super(decoder, encoder, settings);
        this.onClientError = onClientError;
    }

    /** {@code onClientError} hears of each stream that is reset because the client broke a rule. */
    static Http2ServerHandler create(int maxHead, Http2FrameListener listener, Consumer<Http2Exception> onClientError) {
        return new Builder(onClientError).create(maxHead, listener);
    }

    @Override
    public ChannelFuture resetStream(ChannelHandlerContext context, int id, long code, ChannelPromise promise) {
        remember(id);
        return super.resetStream(context, id, code, promise);
    }

    @Override
    protected void onStreamError(
            ChannelHandlerContext context, boolean outbound, Throwable cause, Http2Exception.StreamException error) {
        if (outbound || !resetByUs.contains(error.streamId())) {
            remember(error.streamId());
            super.onStreamError(context, outbound, cause, error);
            if (!outbound) {
                onClientError.accept(error);
            }
        }
    }

    private void remember(int id) {
        if (resetByUs.add(id) && resetByUs.size() > REMEMBERED_RESETS) {
            resetByUs.removeFirst();
        }
    }

    private static final class Builder extends AbstractHttp2ConnectionHandlerBuilder<Http2ServerHandler, Builder> {
        private final Consumer<Http2Exception> onClientError;

        Builder(Consumer<Http2Exception> onClientError) {
            this.onClientError = onClientError;
        }

        Http2ServerHandler create(int maxHead, Http2FrameListener listener) {
            return server(true)
                    .frameListener(listener)
                    .validateHeaders(true)
                    .validateRequiredPseudoHeaders(true)
                    // Netty's bounds on resets end the connection with its open streams. Http2Connection has its own.
                    .decoderEnforceMaxRstFramesPerWindow(0, 0)
                    .encoderEnforceMaxRstFramesPerWindow(0, 0)
                    .initialSettings(new Http2Settings()
                            .maxConcurrentStreams(WireLimits.MAX_STREAMS)
                            .maxHeaderListSize(maxHead))
                    .gracefulShutdownTimeoutMillis(WireLimits.LINGER.toMillis())
                    .build();
        }

        @Override
        protected Http2ServerHandler build(
                Http2ConnectionDecoder decoder, Http2ConnectionEncoder encoder, Http2Settings settings) {
            return new Http2ServerHandler(decoder, encoder, settings, onClientError);
        }
    }
}
