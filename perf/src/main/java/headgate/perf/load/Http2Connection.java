package headgate.perf.load;

import io.netty.channel.Channel;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.EventLoop;
import io.netty.handler.codec.http2.Http2FrameCodecBuilder;
import io.netty.handler.codec.http2.Http2GoAwayFrame;
import io.netty.handler.codec.http2.Http2MultiplexHandler;
import io.netty.handler.codec.http2.Http2Settings;
import io.netty.handler.codec.http2.Http2StreamChannelBootstrap;
import io.netty.util.ReferenceCountUtil;
import io.netty.util.concurrent.Promise;
import java.util.function.Consumer;

/** A client's HTTP/2 connection. It closes when its last caller leaves. Used only on its event loop. */
@SuppressWarnings("FutureReturnValueIgnored") // Every failure ends in a close, which the streams hear.
final class Http2Connection extends ChannelInboundHandlerAdapter {
    private final Promise<Channel> active;
    private int callers;
    private boolean ending;

    Http2Connection(Target target, EventLoop loop) {
        active = loop.newPromise();
        ChannelHandler codec = Http2FrameCodecBuilder.forClient()
                .initialSettings(Http2Settings.defaultSettings().pushEnabled(false))
                .gracefulShutdownTimeoutMillis(0)
                .build();
        target.connect(loop, codec, new Http2MultiplexHandler(new ChannelInboundHandlerAdapter()), this)
                .addListener(result -> {
                    if (!result.isSuccess()) {
                        ending = true;
                        active.tryFailure(result.cause());
                    }
                });
    }

    boolean takesStreams() {
        return !ending;
    }

    void join() {
        callers++;
    }

    void leave() {
        if (--callers == 0) {
            ending = true;
            whenActive(Channel::close, () -> {});
        }
    }

    /** Calls one of the two, once the connection is made or has failed. */
    void openStream(ChannelHandler handler, Consumer<Channel> onOpen, Runnable onFailure) {
        whenActive(
                channel -> {
                    var opening = new Http2StreamChannelBootstrap(channel)
                            .handler(handler)
                            .open();
                    opening.addListener(result -> {
                        if (result.isSuccess()) {
                            onOpen.accept(opening.getNow());
                        } else {
                            onFailure.run();
                        }
                    });
                },
                onFailure);
    }

    /** Later than the connect's own future, so that the codec has sent its preface. */
    @Override
    public void channelActive(ChannelHandlerContext context) {
        active.trySuccess(context.channel());
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object frame) {
        ending |= frame instanceof Http2GoAwayFrame;
        ReferenceCountUtil.release(frame);
    }

    @Override
    public void channelInactive(ChannelHandlerContext context) {
        ending = true;
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
        context.channel().close();
    }

    private void whenActive(Consumer<Channel> then, Runnable otherwise) {
        active.addListener(result -> {
            if (result.isSuccess()) {
                then.accept(active.getNow());
            } else {
                otherwise.run();
            }
        });
    }
}
