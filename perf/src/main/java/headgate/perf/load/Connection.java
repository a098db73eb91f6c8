package headgate.perf.load;

import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.EventLoop;
import io.netty.handler.codec.http.HttpMessage;
import io.netty.handler.codec.http.HttpObject;
import io.netty.handler.codec.http.HttpResponse;
import io.netty.handler.codec.http.HttpResponseDecoder;
import io.netty.handler.codec.http.HttpUtil;
import io.netty.handler.codec.http.LastHttpContent;
import io.netty.util.ReferenceCountUtil;
import java.io.IOException;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A client's HTTP/1.1 connection. */
@SuppressWarnings("FutureReturnValueIgnored") // Every failure ends in a close, which is heard.
final class Connection extends ChannelInboundHandlerAdapter implements Caller {
    private final Target target;
    private final EventLoop loop;
    private final Consumer<Caller> onClosed;
    private @Nullable Channel channel;
    private @Nullable Consumer<Outcome> onEnd;
    private @Nullable Throwable problem;
    private boolean headOnly;
    private int status;
    private boolean keepAlive;
    private boolean closed;

    Connection(Target target, EventLoop loop, Consumer<Caller> onClosed) {
        this.target = target;
        this.loop = loop;
        this.onClosed = onClosed;
    }

    @Override
    public void send(Consumer<Outcome> onEnd) {
        this.onEnd = onEnd;
        if (channel != null) {
            write(channel);
            return;
        }
        ChannelFuture connecting = target.connect(loop, new Decoder(), this);
        channel = connecting.channel();
        connecting.addListener(result -> {
            if (result.isSuccess()) {
                write(connecting.channel());
            } else {
                problem = result.cause();
                close(Outcome.FAILED);
            }
        });
    }

    @Override
    public boolean isReusable() {
        return !closed;
    }

    /** Why the last request did not end well. */
    IOException failure(Outcome outcome) {
        if (problem != null) {
            String message = Objects.requireNonNullElse(problem.getMessage(), problem.toString());
            // Netty's native transport begins with the system call and its error number.
            return new IOException(message.replaceFirst("^\\w+\\(\\.\\.\\) failed[^:]*: ", ""), problem);
        }
        if (outcome == Outcome.LATE) {
            return new IOException("no whole answer came within the deadline");
        }
        return new IOException(
                status >= 400 ? "the answer had status " + status : "the connection ended with no whole HTTP answer");
    }

    @Override
    public void close(Outcome outcome) {
        if (closed) {
            return;
        }
        closed = true;
        // A channel that could not be made, for want of file descriptors, was never registered.
        if (channel != null && channel.isRegistered()) {
            channel.close();
        }
        onClosed.accept(this);
        end(outcome);
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object message) {
        boolean broken =
                message instanceof HttpObject part && part.decoderResult().isFailure();
        if (message instanceof HttpResponse head) {
            status = head.status().code();
            keepAlive = target.protocol() == Protocol.HTTP1 && HttpUtil.isKeepAlive(head);
        }
        ReferenceCountUtil.release(message);
        if (broken) {
            close(Outcome.FAILED);
        } else if (message instanceof LastHttpContent && status >= 200) {
            if (keepAlive && context.channel().isActive()) {
                end(Outcome.of(status));
            } else {
                close(Outcome.of(status));
            }
        }
    }

    @Override
    public void channelInactive(ChannelHandlerContext context) {
        close(Outcome.FAILED);
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
        problem = cause;
        close(Outcome.FAILED);
    }

    private void write(Channel open) {
        Target.Encoded next = target.next();
        headOnly = next.request().method().equals("HEAD");
        open.writeAndFlush(next.bytes().duplicate(), open.voidPromise());
    }

    private void end(Outcome outcome) {
        Consumer<Outcome> waiting = onEnd;
        onEnd = null;
        if (waiting != null) {
            waiting.accept(outcome);
        }
    }

    private final class Decoder extends HttpResponseDecoder {
        Decoder() {
            super(Transport.decoding());
        }

        @Override
        protected boolean isContentAlwaysEmpty(HttpMessage message) {
            return headOnly || super.isContentAlwaysEmpty(message);
        }
    }
}
