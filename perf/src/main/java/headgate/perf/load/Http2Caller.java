package headgate.perf.load;

import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelFutureListener;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.handler.codec.http2.DefaultHttp2DataFrame;
import io.netty.handler.codec.http2.DefaultHttp2Headers;
import io.netty.handler.codec.http2.DefaultHttp2HeadersFrame;
import io.netty.handler.codec.http2.Http2DataFrame;
import io.netty.handler.codec.http2.Http2Headers;
import io.netty.handler.codec.http2.Http2HeadersFrame;
import io.netty.util.ReferenceCountUtil;
import java.util.Locale;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Sends each request on a new stream of a connection that it shares with other callers. */
@SuppressWarnings("FutureReturnValueIgnored") // Every failure ends in a close, which is heard.
final class Http2Caller implements Caller {
    private final Target target;
    private final Http2Connection connection;
    private final Consumer<Caller> onClosed;
    private @Nullable Call current;
    private boolean closed;

    Http2Caller(Target target, Http2Connection connection, Consumer<Caller> onClosed) {
        this.target = target;
        this.connection = connection;
        this.onClosed = onClosed;
        connection.join();
    }

    @Override
    public void send(Consumer<Outcome> onEnd) {
        Call call = new Call(onEnd);
        current = call;
        connection.openStream(call, call::write, call::fail);
    }

    @Override
    public boolean isReusable() {
        return !closed;
    }

    @Override
    public void close(Outcome outcome) {
        if (closed) {
            return;
        }
        closed = true;
        onClosed.accept(this);
        if (current != null) {
            current.end(outcome);
        }
        connection.leave();
    }

    private final class Call extends ChannelInboundHandlerAdapter {
        private final Consumer<Outcome> onEnd;
        private @Nullable Channel stream;
        private Outcome outcome = Outcome.FAILED;

        Call(Consumer<Outcome> onEnd) {
            this.onEnd = onEnd;
        }

        void write(Channel opened) {
            if (!equals(current)) {
                opened.close();
                return;
            }
            stream = opened;
            Target.Encoded next = target.next();
            boolean bodiless = next.request().body().isEmpty();
            ChannelFuture written = opened.write(new DefaultHttp2HeadersFrame(headers(next.request()), bodiless));
            if (!bodiless) {
                opened.write(new DefaultHttp2DataFrame(next.body(), true));
            }
            written.addListener(ChannelFutureListener.CLOSE_ON_FAILURE);
            opened.flush();
        }

        @Override
        public void channelRead(ChannelHandlerContext context, Object frame) {
            if (frame instanceof Http2HeadersFrame head) {
                judge(head.headers());
            }
            boolean last = (frame instanceof Http2HeadersFrame head && head.isEndStream())
                    || (frame instanceof Http2DataFrame data && data.isEndStream());
            ReferenceCountUtil.release(frame);
            if (last && equals(current)) {
                if (connection.takesStreams()) {
                    end(outcome);
                } else {
                    close(outcome);
                }
            }
        }

        /** A gRPC answer has failed until a status says otherwise. */
        private void judge(Http2Headers fields) {
            CharSequence grpcStatus = fields.get(Grpc.STATUS);
            if (grpcStatus != null) {
                outcome = Grpc.outcomeOf(grpcStatus.toString());
            } else if (fields.status() != null && !fields.contains("content-type", Grpc.CONTENT_TYPE)) {
                outcome = Outcome.of(Integer.parseInt(fields.status().toString()));
            }
        }

        @Override
        public void channelInactive(ChannelHandlerContext context) {
            fail();
        }

        @Override
        public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
            fail();
        }

        void fail() {
            if (equals(current)) {
                close(Outcome.FAILED);
            }
        }

        void end(Outcome ending) {
            current = null;
            if (closed && stream != null) {
                stream.close();
            }
            onEnd.accept(ending);
        }

        private Http2Headers headers(Request request) {
            Http2Headers headers = new DefaultHttp2Headers(false)
                    .method(request.method())
                    .scheme(target.scheme())
                    .path(request.target());
            for (Request.Header header : request.headers()) {
                String name = header.name().toLowerCase(Locale.ROOT);
                headers.add(name.equals("host") ? ":authority" : name, header.value());
            }
            return headers;
        }
    }
}
