package headgate.reactive;

import headgate.core.call.Failure;
import headgate.core.upstream.Endpoint;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelException;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelFutureListener;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.socket.SocketChannel;
import io.netty.handler.codec.http.HttpContent;
import io.netty.handler.codec.http.HttpResponse;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.LastHttpContent;
import io.netty.handler.ssl.SslCloseCompletionEvent;
import io.netty.handler.ssl.SslHandler;
import io.netty.util.ReferenceCountUtil;
import javax.net.ssl.SSLEngine;
import org.jspecify.annotations.Nullable;

/** A connection to a server. It serves one {@link Attempt} at a time, and idles on its loop in between. */
final class ServerConnection extends ChannelInboundHandlerAdapter {
    private final Loop loop;
    private final Endpoint endpoint;
    private final SocketChannel channel;
    private final ResponseDecoder decoder = new ResponseDecoder();
    private final Http1Outbox outbox;
    private final Alarm alarm;
    private @Nullable Attempt attempt;
    private boolean interim;
    private boolean tunnel;
    private boolean broken;

    /** Throws {@link ChannelException} if no socket can be opened. */
    ServerConnection(Loop loop, Endpoint endpoint) {
        this.loop = loop;
        this.endpoint = endpoint;
        this.channel = loop.transport.newSocket();
        this.outbox = new Http1Outbox(channel, loop.headText);
        this.alarm = loop.alarm(this::timedOut);
    }

    SocketChannel channel() {
        return channel;
    }

    Http1Outbox outbox() {
        return outbox;
    }

    /** When it rings, the attempt has timed out. */
    Alarm alarm() {
        return alarm;
    }

    void lendTo(Attempt borrower, boolean answersHead) {
        attempt = borrower;
        decoder.expect(answersHead);
    }

    /** Ends in {@link Attempt#connected} or {@link Attempt#fail}. */
    void connect() {
        // A server that answers early and closes makes writes fail. Its answer can still be read.
        channel.config().setAutoClose(false).setConnectTimeoutMillis(0).setTcpNoDelay(true);
        SSLEngine engine = endpoint.newSslEngine();
        SslHandler tls = engine == null ? null : new SslHandler(engine);
        if (tls != null) {
            tls.setHandshakeTimeoutMillis(0);
            channel.pipeline().addLast(tls);
        }
        channel.pipeline().addLast(decoder, this);
        loop.events.register(channel).addListener(registered -> {
            if (!registered.isSuccess()) {
                connectEnded(registered.cause());
                return;
            }
            channel.connect(endpoint.address()).addListener(connected -> {
                if (tls != null && connected.isSuccess()) {
                    tls.handshakeFuture().addListener(shaken -> connectEnded(shaken.cause()));
                } else {
                    connectEnded(connected.cause());
                }
            });
        });
    }

    private void connectEnded(@Nullable Throwable cause) {
        if (attempt == null) {
            return;
        }
        if (cause == null) {
            attempt.connected(this, false);
        } else {
            // Out of local ports. The native transport has no exception class for that.
            boolean ours = String.valueOf(cause.getMessage()).contains("assign requested address");
            attempt.fail(ours ? Failure.OUT_OF_SOCKETS : Failure.CONNECT_FAILED);
        }
    }

    /** Ends the loan, and keeps the connection for another if it is wanted. */
    void recycle() {
        attempt = null;
        alarm.clear();
        outbox.writtenBy(null);
        channel.config().setAutoRead(true);
        if (broken || !channel.isActive() || !loop.idleServers.offer(endpoint, this)) {
            close();
        }
    }

    /** Ends the loan, and gives the server this long to take what has been written. */
    void closeWhenSent(long nanos) {
        attempt = null;
        alarm.set(nanos);
        outbox.writtenBy(null);
        outbox.flush();
        channel.config().setAutoRead(true);
        channel.writeAndFlush(Unpooled.EMPTY_BUFFER).addListener(ChannelFutureListener.CLOSE);
    }

    void close() {
        attempt = null;
        alarm.dispose();
        outbox.release();
        if (!channel.isRegistered()) {
            channel.unsafe().closeForcibly();
        } else if (outbox.isDrained()) {
            ChannelFuture _ = channel.close();
        } else {
            Transport.reset(channel);
        }
    }

    private void timedOut() {
        if (attempt == null) {
            close();
        } else {
            attempt.timedOut();
        }
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object message) {
        if (attempt == null) {
            ReferenceCountUtil.release(message);
        } else if (message instanceof HttpResponse head) {
            readHead(attempt, head);
            ReferenceCountUtil.release(message);
        } else if (message instanceof HttpContent content) {
            readContent(attempt, content);
        } else {
            attempt.received((ByteBuf) message);
        }
    }

    private void readHead(Attempt attempt, HttpResponse head) {
        int status = head.status().code();
        if (head.decoderResult().isFailure() || !isValid(head)) {
            decoder.stopParsing();
            attempt.body().fail(Failure.BAD_RESPONSE);
        } else if (status == HttpResponseStatus.SWITCHING_PROTOCOLS.code()) {
            tunnel = true;
            decoder.stopParsing();
            attempt.received(head);
        } else if (status < 200) {
            interim = true;
        } else {
            attempt.received(head);
        }
    }

    private static boolean isValid(HttpResponse head) {
        int status = head.status().code();
        return status >= 100 && status <= 999 && NettyFields.protocolOf(head) != null;
    }

    private void readContent(Attempt attempt, HttpContent content) {
        attempt.received(content.content());
        if (content.decoderResult().isFailure()) {
            attempt.body().fail(Failure.BAD_RESPONSE);
        } else if (interim || tunnel) {
            interim = false;
        } else if (content instanceof LastHttpContent last && attempt.body().failure() == null && !endsByFault()) {
            decoder.expectNothing();
            attempt.body().end(NettyFields.trailersOf(last));
        }
    }

    /** The parser takes any close for the end of a body that has no framing, be it a reset or our own shutdown. */
    private boolean endsByFault() {
        return !channel.isActive() && (broken || loop.events.isShuttingDown());
    }

    @Override
    public void channelReadComplete(ChannelHandlerContext context) {
        if (attempt != null) {
            attempt.advance();
        }
    }

    @Override
    public void userEventTriggered(ChannelHandlerContext context, Object event) {
        // A TLS server may say goodbye and leave the socket open.
        if (event instanceof SslCloseCompletionEvent closed && closed.isSuccess()) {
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
        if (attempt == null) {
            loop.idleServers.remove(endpoint, this);
            close();
            return;
        }
        if (tunnel) {
            attempt.body().end(null);
        } else {
            boolean halfHead = decoder.hasBegun() && !attempt.hasHead();
            attempt.body().fail(halfHead ? Failure.BAD_RESPONSE : Failure.SERVER_CLOSED);
        }
        attempt.advance();
    }
}
