package headgate.reactive.server;

import headgate.core.call.Failure;
import headgate.core.call.Step;
import headgate.core.http.Framing;
import headgate.core.http.Protocol;
import headgate.core.upstream.Endpoint;
import headgate.reactive.io.Faults;
import headgate.reactive.io.HeadText;
import headgate.reactive.io.Http1Outbox;
import headgate.reactive.io.Loop;
import headgate.reactive.io.NettyFields;
import headgate.reactive.io.Outbox;
import headgate.reactive.io.Transport;
import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelException;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.ChannelOption;
import io.netty.channel.socket.DuplexChannel;
import io.netty.handler.codec.http.HttpContent;
import io.netty.handler.codec.http.HttpHeaderValidationUtil;
import io.netty.handler.codec.http.HttpResponse;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.LastHttpContent;
import io.netty.util.ReferenceCountUtil;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** An HTTP/1.1 connection to a server. It carries one request at a time, and idles on its loop in between. */
final class Http1Codec extends ChannelInboundHandlerAdapter implements ServerCodec {
    private final ServerConnections pool;
    private final Loop loop;
    private final Endpoint endpoint;
    private final DuplexChannel channel;
    private final ResponseDecoder decoder;
    private final Http1Outbox outbox;
    private @Nullable Listener listener;
    private boolean connected;
    private boolean hasHead;
    private boolean interim;
    private boolean tunnel;
    private boolean broken;

    /** Throws {@link ChannelException} if no socket can be opened. */
    Http1Codec(ServerConnections pool, Endpoint endpoint) {
        this.pool = pool;
        this.loop = pool.loop;
        this.endpoint = endpoint;
        this.channel = loop.transport.newSocket(endpoint);
        this.decoder = new ResponseDecoder(loop.fieldNames);
        this.outbox = new Http1Outbox(loop, channel);
    }

    DuplexChannel channel() {
        return channel;
    }

    void lendTo(Listener borrower) {
        listener = borrower;
        hasHead = false;
    }

    @Override
    public void connect(Step.Forward forward) {
        if (connected) {
            Objects.requireNonNull(listener).connected(true);
        } else {
            channel.pipeline().addLast(decoder, this);
            Dial.start(loop, channel, endpoint, cause -> dialEnded(forward, cause));
        }
    }

    private void dialEnded(Step.Forward forward, @Nullable Throwable cause) {
        Listener waiting = listener;
        if (waiting != null && cause == null) {
            connected = true;
            waiting.connected(false);
        } else if (waiting != null && cause != null) {
            waiting.broke(forward.connectFailure(cause));
            waiting.readComplete();
        }
    }

    @Override
    public void writeHead(String method, Step.Forward forward) {
        decoder.expect(method.equals("HEAD"));
        HeadText text = loop.headText.requestLine(method, forward.target());
        forward.writeFields(text);
        outbox.begin(text, forward.framing() == Framing.CHUNKED, 0);
    }

    @Override
    public Outbox outbox() {
        return outbox;
    }

    @Override
    public void pause(boolean paused) {
        channel.config().setAutoRead(!paused);
    }

    @Override
    public void endOutput() {
        ChannelFuture _ = Transport.endOutput(channel);
    }

    @Override
    public void recycle() {
        listener = null;
        outbox.writtenBy(null);
        pause(false);
        if (broken || !channel.isActive() || !pool.idle.offer(endpoint, this)) {
            close();
        }
    }

    @Override
    public void close() {
        listener = null;
        outbox.release();
        if (!channel.isRegistered()) {
            channel.unsafe().closeForcibly();
        } else if (outbox.isDrained()) {
            ChannelFuture _ = channel.close();
        } else {
            Transport.reset(channel);
        }
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object message) {
        if (listener == null) {
            ReferenceCountUtil.release(message);
        } else if (message instanceof HttpResponse head) {
            readHead(listener, head);
            ReferenceCountUtil.release(message);
        } else if (message instanceof HttpContent content) {
            readContent(listener, content);
        } else {
            listener.data((ByteBuf) message);
        }
    }

    private void readHead(Listener to, HttpResponse head) {
        int status = head.status().code();
        Protocol protocol = NettyFields.protocolOf(head);
        if (head.decoderResult().isFailure() || status < 100 || status > 999 || protocol == null) {
            decoder.stopParsing();
            broken = true;
            to.broke(Failure.BAD_RESPONSE);
            return;
        }
        tunnel = status == HttpResponseStatus.SWITCHING_PROTOCOLS.code();
        interim = status < 200 && !tunnel;
        if (tunnel) {
            channel.config().setOption(ChannelOption.ALLOW_HALF_CLOSURE, true);
            decoder.stopParsing();
        }
        if (!interim) {
            hasHead = true;
            String phrase = head.status().reasonPhrase();
            boolean printable = HttpHeaderValidationUtil.validateValidHeaderValue(phrase) < 0;
            to.head(new ResponseHead(
                    status, printable ? phrase : "", protocol, new NettyFields(head.headers()), false));
        }
    }

    private void readContent(Listener to, HttpContent content) {
        to.data(content.content());
        if (content.decoderResult().isFailure()) {
            broken = true;
            to.broke(Failure.BAD_RESPONSE);
        } else if (interim || tunnel) {
            interim = false;
        } else if (content instanceof LastHttpContent last && !endsByFault()) {
            decoder.expectNothing();
            to.end(NettyFields.trailersOf(last));
        }
    }

    /** The parser takes any close for the end of a body that has no framing, be it a reset or our own shutdown. */
    private boolean endsByFault() {
        return !channel.isActive() && (broken || loop.events.isShuttingDown());
    }

    @Override
    public void channelReadComplete(ChannelHandlerContext context) {
        if (listener != null) {
            listener.readComplete();
        }
        loop.readEnded();
    }

    @Override
    public void userEventTriggered(ChannelHandlerContext context, Object event) {
        if (tunnel && Transport.isEndOfInput(channel, event)) {
            // Nothing is left to read, so a failed write may now close the socket.
            channel.config().setAutoClose(true);
            loop.later(() -> {
                Listener last = listener;
                if (last != null) {
                    last.end(null);
                    last.readComplete();
                }
            });
        } else if (Transport.isTlsGoodbye(event)) {
            loop.later(() -> Transport.cut(channel));
        }
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
        broken = true;
        Faults.reportIfOurs(cause);
        Transport.cut(channel);
    }

    @Override
    public void channelInactive(ChannelHandlerContext context) {
        Listener last = listener;
        if (last == null) {
            pool.idle.remove(endpoint, this);
            close();
            return;
        }
        // Until then, the dial reports why the socket closed.
        if (connected) {
            last.broke(decoder.hasBegun() && !hasHead ? Failure.BAD_RESPONSE : Failure.SERVER_CLOSED);
            last.readComplete();
        }
    }
}
