package headgate.reactive.io;

import headgate.core.http.WireLimits;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelHandlerContext;
import io.netty.handler.codec.http2.AbstractHttp2ConnectionHandlerBuilder;
import io.netty.handler.codec.http2.DefaultHttp2RemoteFlowController;
import io.netty.handler.codec.http2.Http2CodecUtil;
import io.netty.handler.codec.http2.Http2ConnectionDecoder;
import io.netty.handler.codec.http2.Http2ConnectionEncoder;
import io.netty.handler.codec.http2.Http2ConnectionHandler;
import io.netty.handler.codec.http2.Http2Error;
import io.netty.handler.codec.http2.Http2Exception;
import io.netty.handler.codec.http2.Http2FrameListener;
import io.netty.handler.codec.http2.Http2Settings;
import io.netty.handler.codec.http2.Http2Stream;
import io.netty.handler.codec.http2.UniformStreamByteDistributor;
import io.netty.util.AsciiString;
import java.time.Duration;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Netty's HTTP/2 for either side of the gateway. Frames that the peer sent before it saw our reset are dropped (RFC
 * 9113 5.1).
 */
public final class Http2Handler extends Http2ConnectionHandler {
    /** Every stream can fill its own window, so one that is not being read holds up no other. */
    private static final int WINDOW = WireLimits.MAX_STREAMS * Http2CodecUtil.DEFAULT_WINDOW_SIZE;

    /** Netty's default ends the connection at the third in a row, which a client that flushes often can send. */
    private static final int MAX_EMPTY_FRAMES = 256;

    private static final AsciiString REQUEST_ID = AsciiString.cached("x-request-id");

    final Loop loop;
    private final Channel channel;
    private final Consumer<Http2Exception> onPeerError;
    private final Http2Streams streams;
    private @Nullable ChannelHandlerContext context;
    private boolean flushDue;
    private boolean windowOpened;

    private Http2Handler(
            Http2ConnectionDecoder decoder, Http2ConnectionEncoder encoder, Http2Settings settings, Builder builder) {
        super(decoder, encoder, settings);
        this.streams = (Http2Streams) connection();
        this.loop = builder.loop;
        this.channel = builder.channel;
        this.onPeerError = builder.onPeerError;
    }

    /** {@code onPeerError} hears of each stream that is reset because the client broke a rule. */
    public static Http2Handler towardsClient(
            Loop loop,
            Channel channel,
            int maxHead,
            Http2FrameListener listener,
            Consumer<Http2Exception> onPeerError) {
        Http2Settings settings =
                new Http2Settings().maxConcurrentStreams(WireLimits.MAX_STREAMS).maxHeaderListSize(maxHead);
        return new Builder(loop, channel, onPeerError).create(true, settings, listener, WireLimits.LINGER);
    }

    public static Http2Handler towardsServer(Loop loop, Channel channel, Http2FrameListener listener) {
        Http2Settings settings = new Http2Settings().pushEnabled(false).maxHeaderListSize(WireLimits.MAX_RESPONSE_HEAD);
        return new Builder(loop, channel, _ -> {}).create(false, settings, listener, Duration.ZERO);
    }

    @Override
    public void handlerAdded(ChannelHandlerContext added) throws Exception {
        context = added;
        super.handlerAdded(added);
    }

    public ChannelHandlerContext context() {
        return Objects.requireNonNull(context);
    }

    /** Call it when the peer's settings come. Safe to repeat. */
    public void openWindow() throws Http2Exception {
        if (!windowOpened) {
            windowOpened = true;
            decoder()
                    .flowController()
                    .incrementWindowSize(connection().connectionStream(), WINDOW - Http2CodecUtil.DEFAULT_WINDOW_SIZE);
        }
    }

    /** Lets the peer send this many more bytes on the stream. */
    public void giveBack(Http2Stream stream, int bytes) {
        try {
            if (bytes > 0 && decoder().flowController().consumeBytes(stream, bytes)) {
                flushSoon();
            }
        } catch (Http2Exception e) {
            onError(context(), false, e);
        }
    }

    /** Does nothing to a stream that has closed. */
    public void reset(Http2Stream stream, Http2Error error) {
        if (stream.state() != Http2Stream.State.CLOSED) {
            streams.rememberReset(stream.id());
            ChannelFuture _ =
                    resetStream(context(), stream.id(), error.code(), context().newPromise());
            channel.flush();
        }
    }

    private void flushSoon() {
        if (!flushDue) {
            flushDue = true;
            loop.afterReads(() -> {
                flushDue = false;
                channel.flush();
            });
        }
    }

    @Override
    protected void onStreamError(
            ChannelHandlerContext where, boolean outbound, Throwable cause, Http2Exception.StreamException error) {
        if (outbound || !streams.wasResetByUs(error.streamId())) {
            streams.rememberReset(error.streamId());
            super.onStreamError(where, outbound, cause, error);
            if (!outbound) {
                onPeerError.accept(error);
            }
        }
    }

    private static final class Builder extends AbstractHttp2ConnectionHandlerBuilder<Http2Handler, Builder> {
        private final Loop loop;
        private final Channel channel;
        private final Consumer<Http2Exception> onPeerError;

        Builder(Loop loop, Channel channel, Consumer<Http2Exception> onPeerError) {
            this.loop = loop;
            this.channel = channel;
            this.onPeerError = onPeerError;
        }

        Http2Handler create(boolean isServer, Http2Settings settings, Http2FrameListener listener, Duration linger) {
            var connection = new Http2Streams(isServer);
            // Streams take turns. Netty's default follows the priority tree, which RFC 9113 5.3.2 has retired.
            var turns = new UniformStreamByteDistributor(connection);
            turns.minAllocationChunk(Http2CodecUtil.DEFAULT_MAX_FRAME_SIZE);
            connection.remote().flowController(new DefaultHttp2RemoteFlowController(connection, turns));
            return connection(connection)
                    // An id never repeats, and would only push other fields out of HPACK's table.
                    .headerSensitivityDetector((name, _) -> REQUEST_ID.contentEquals(name))
                    .frameListener(listener)
                    .validateHeaders(true)
                    .validateRequiredPseudoHeaders(true)
                    // Netty's bounds on resets end the connection with its open streams, so the callers keep their own.
                    .decoderEnforceMaxRstFramesPerWindow(0, 0)
                    .encoderEnforceMaxRstFramesPerWindow(0, 0)
                    .decoderEnforceMaxConsecutiveEmptyDataFrames(MAX_EMPTY_FRAMES)
                    .initialSettings(settings)
                    .gracefulShutdownTimeoutMillis(linger.toMillis())
                    .build();
        }

        @Override
        protected Http2Handler build(
                Http2ConnectionDecoder decoder, Http2ConnectionEncoder encoder, Http2Settings settings) {
            return new Http2Handler(decoder, encoder, settings, this);
        }
    }
}
