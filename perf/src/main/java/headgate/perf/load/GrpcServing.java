package headgate.perf.load;

import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.handler.codec.ByteToMessageDecoder;
import io.netty.handler.codec.http2.DefaultHttp2DataFrame;
import io.netty.handler.codec.http2.DefaultHttp2Headers;
import io.netty.handler.codec.http2.DefaultHttp2HeadersFrame;
import io.netty.handler.codec.http2.Http2DataFrame;
import io.netty.handler.codec.http2.Http2FrameCodecBuilder;
import io.netty.handler.codec.http2.Http2Headers;
import io.netty.handler.codec.http2.Http2MultiplexHandler;
import io.netty.util.ReferenceCountUtil;
import java.util.List;
import java.util.function.Consumer;

/** Serves unary gRPC calls on a connection that opens with HTTP/2's preface, and leaves any other as it is. */
@SuppressWarnings("FutureReturnValueIgnored") // A failed write means that the client left, which changes nothing.
final class GrpcServing extends ByteToMessageDecoder {
    private static final int PREFACE_START = 'P' << 16 | 'R' << 8 | 'I';
    private static final ByteBuf ANSWER = Target.constant(Grpc.message(1024));

    private final Consumer<Channel> onCall;

    /** {@code onCall} gets each call's stream once its request is whole. */
    GrpcServing(Consumer<Channel> onCall) {
        this.onCall = onCall;
    }

    static void answer(Channel stream) {
        stream.write(new DefaultHttp2HeadersFrame(head()));
        stream.write(new DefaultHttp2DataFrame(ANSWER.duplicate()));
        stream.writeAndFlush(new DefaultHttp2HeadersFrame(new DefaultHttp2Headers().add(Grpc.STATUS, Grpc.OK), true));
    }

    static void refuse(Channel stream) {
        stream.writeAndFlush(new DefaultHttp2HeadersFrame(head().add(Grpc.STATUS, Grpc.UNAVAILABLE), true));
    }

    private static Http2Headers head() {
        return new DefaultHttp2Headers().status("200").add("content-type", Grpc.CONTENT_TYPE);
    }

    @Override
    protected void decode(ChannelHandlerContext context, ByteBuf in, List<Object> out) {
        if (in.readableBytes() < 3) {
            return;
        }
        if (in.getMedium(in.readerIndex()) == PREFACE_START) {
            while (!equals(context.pipeline().last())) {
                context.pipeline().removeLast();
            }
            ChannelHandler codec = Http2FrameCodecBuilder.forServer()
                    // A proxy passes on the cancellations of all its clients on one connection.
                    .decoderEnforceMaxRstFramesPerWindow(0, 0)
                    .gracefulShutdownTimeoutMillis(0)
                    .build();
            Reader reader = new Reader(onCall);
            context.pipeline().addLast(codec, new Http2MultiplexHandler(reader), reader);
        }
        context.pipeline().remove(this);
    }

    @Sharable
    private static final class Reader extends ChannelInboundHandlerAdapter {
        private final Consumer<Channel> onCall;

        Reader(Consumer<Channel> onCall) {
            this.onCall = onCall;
        }

        @Override
        public void channelRead(ChannelHandlerContext context, Object frame) {
            boolean last = frame instanceof Http2DataFrame data && data.isEndStream();
            ReferenceCountUtil.release(frame);
            if (last) {
                onCall.accept(context.channel());
            }
        }

        @Override
        public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
            context.close();
        }
    }
}
