package headgate.reactive.client;

import headgate.core.call.Failure;
import headgate.core.http.Protocol;
import headgate.core.http.Reason;
import headgate.core.http.WireLimits;
import headgate.reactive.io.Faults;
import headgate.reactive.io.HeadText;
import headgate.reactive.io.Http1Outbox;
import headgate.reactive.io.Inbox;
import headgate.reactive.io.NettyFields;
import headgate.reactive.io.Transport;
import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.ChannelOption;
import io.netty.handler.codec.TooLongFrameException;
import io.netty.handler.codec.http.HttpContent;
import io.netty.handler.codec.http.HttpMessageDecoderResult;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.LastHttpContent;
import io.netty.util.ReferenceCountUtil;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** A client's HTTP/1 connection, which serves one request at a time. */
final class Http1Connection extends ChannelInboundHandlerAdapter {
    /** A client that has ended its input may have closed. It then answers the first bytes that it gets with a reset. */
    private static final Duration RESET_POLL = Duration.ofMillis(100);

    private enum Phase {
        /** Between requests. */
        IDLE,
        HEAD,
        SERVING,
        /** The response is out, and the rest of the request is being dropped. */
        SKIPPING,
        CLOSING
    }

    private final ClientSocket socket;
    private final RequestDecoder decoder;
    private final Http1Outbox outbox;
    private Phase phase = Phase.HEAD;
    private @Nullable Http1Exchange exchange;
    private @Nullable Inbox tunnel;
    private boolean inputEnded;

    private Http1Connection(ClientSocket socket) {
        this.socket = socket;
        this.decoder = new RequestDecoder(socket.limits.maxHead(), socket.loop.fieldNames);
        this.outbox = new Http1Outbox(socket.loop, socket.channel);
    }

    static void serve(ClientSocket socket) {
        Http1Connection connection = new Http1Connection(socket);
        socket.onAlarm(connection::timedOut);
        socket.channel.config().setOption(ChannelOption.ALLOW_HALF_CLOSURE, true);
        socket.channel.pipeline().addLast(connection.decoder, connection);
    }

    Http1Outbox outbox() {
        return outbox;
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object message) {
        if (message instanceof HttpRequest head) {
            readHead(head);
            ReferenceCountUtil.release(message);
        } else if (message instanceof HttpContent content) {
            readContent(content);
        } else if (tunnel != null) {
            tunnel.add((ByteBuf) message);
        } else {
            ReferenceCountUtil.release(message);
        }
    }

    private void readHead(HttpRequest head) {
        Protocol protocol = NettyFields.protocolOf(head);
        if (head.decoderResult().cause() instanceof TooLongFrameException || isTooLarge(head)) {
            refuse(Reason.HEAD_TOO_LARGE);
        } else if (head.decoderResult().isFailure() || protocol == null) {
            refuse(Reason.BAD_REQUEST);
        } else if (!socket.connection.holdsInput(decoder.lineBufferBytes())) {
            // Later, the only way to refuse it would be a close that the client does not expect.
            refuse(Reason.MEMORY_EXHAUSTED);
        } else {
            phase = Phase.SERVING;
            socket.alarm.clear();
            exchange = new Http1Exchange(socket, this, head, protocol);
        }
    }

    /** The parser bounds the request line and the fields each on their own, and leaves line ends out. */
    private boolean isTooLarge(HttpRequest head) {
        int fields = head.headers().size();
        return head.decoderResult() instanceof HttpMessageDecoderResult sizes
                && sizes.totalSize() + 2 * (fields + 2) > socket.limits.maxHead();
    }

    private void readContent(HttpContent content) {
        if (exchange != null) {
            Inbox body = exchange.body();
            body.add(content.content());
            if (content.decoderResult().isFailure()) {
                body.fail(Failure.BAD_REQUEST);
            } else if (content instanceof LastHttpContent last) {
                body.end(NettyFields.trailersOf(last));
            }
            return;
        }
        content.release();
        if (phase == Phase.SKIPPING && content.decoderResult().isFailure()) {
            closeGently();
        } else if (phase == Phase.SKIPPING && content instanceof LastHttpContent) {
            awaitNext();
        }
    }

    @Override
    public void channelReadComplete(ChannelHandlerContext context) {
        if (tunnel != null) {
            tunnel.deliver();
        } else if (exchange != null && socket.channel.isActive()) {
            exchange.advance();
        } else if (phase == Phase.IDLE && decoder.hasBegun()) {
            phase = Phase.HEAD;
            socket.alarm.set(socket.limits.headTimeout().toNanos());
        }
        if (decoder.isFull()) {
            pause(true);
        }
        chargeInput();
        socket.loop.readEnded();
    }

    /** While a request is served, its head counts against its call's memory. */
    private void chargeInput() {
        long kept = switch (phase) {
            case IDLE, HEAD -> decoder.lineBufferBytes() + decoder.keptOfHead();
            case SERVING, SKIPPING -> decoder.lineBufferBytes() + decoder.keptBeyondHead();
            case CLOSING -> 0;
        };
        if (socket.connection.holdsInput(kept)) {
            return;
        }
        if (exchange != null && !exchange.body().hasEnded()) {
            exchange.body().fail(Failure.MEMORY_EXHAUSTED);
            exchange.advance();
        } else if (phase == Phase.SERVING || phase == Phase.SKIPPING) {
            socket.refused(Reason.MEMORY_EXHAUSTED);
            socket.cut();
        } else if (decoder.hasBegun()) {
            refuse(Reason.MEMORY_EXHAUSTED);
        } else {
            closeGently();
        }
    }

    void pause(boolean paused) {
        socket.channel.config().setAutoRead(!paused);
    }

    Inbox upgrade() {
        tunnel = new Inbox(this::pause);
        decoder.stopParsing(socket);
        if (inputEnded) {
            socket.loop.later(this::endTunnelInput);
        }
        return tunnel;
    }

    /** The exchange's whole response has been sent. */
    void finish(Http1Exchange finished, boolean closes) {
        exchange = null;
        outbox.writtenBy(null);
        finished.body().discard();
        if (closes || inputEnded || tunnel != null || finished.body().failure() != null) {
            closeGently();
        } else if (finished.body().hasEnded()) {
            awaitNext();
        } else {
            phase = Phase.SKIPPING;
            setAlarm(WireLimits.LINGER);
        }
    }

    private void awaitNext() {
        phase = Phase.IDLE;
        setAlarm(socket.limits.idleTimeout());
        decoder.parseNext(socket);
        chargeInput();
    }

    /** Answers what never became a request. */
    private void refuse(Reason reason) {
        socket.refused(reason);
        HeadText text = socket.loop.headText.statusLine(reason.status(), reason.phrase());
        text.add("Content-Length", "0");
        text.add("Connection", "close");
        outbox.begin(text, false, 0);
        outbox.flush();
        closeGently();
    }

    /**
     * Closing with unread input makes the kernel send a reset, which can destroy the response on its way (RFC 9112
     * 9.6). So only the output is closed, and input is dropped until the client closes too, or for a short while.
     */
    private void closeGently() {
        phase = Phase.CLOSING;
        decoder.discardInput();
        if (tunnel != null) {
            tunnel.discard();
        }
        if (!socket.channel.isActive()) {
            return;
        }
        pause(false);
        setAlarm(WireLimits.LINGER);
        ChannelFuture sent = Transport.endOutput(socket.channel);
        if (inputEnded) {
            sent.addListener(_ -> Transport.cut(socket.channel));
        }
    }

    private void setAlarm(Duration timeout) {
        if (socket.channel.isActive()) {
            socket.alarm.set(timeout.toNanos());
        }
    }

    private void timedOut() {
        if (phase == Phase.SERVING && !socket.loop.transport.wasReset(socket.channel)) {
            setAlarm(RESET_POLL);
        } else if (phase == Phase.HEAD && decoder.hasBegun()) {
            refuse(Reason.CLIENT_TIMEOUT);
        } else {
            ChannelFuture _ = socket.channel.close();
        }
    }

    @Override
    public void userEventTriggered(ChannelHandlerContext context, Object event) {
        // Later, so that the bytes which came before it have been passed on.
        if (Transport.isEndOfInput(socket.channel, event)) {
            socket.loop.later(this::endOfInput);
        } else if (Transport.isTlsGoodbye(event)) {
            socket.loop.later(() -> Transport.cut(socket.channel));
        }
    }

    private void endOfInput() {
        if (inputEnded) {
            return;
        }
        inputEnded = true;
        if (exchange != null && tunnel != null) {
            endTunnelInput();
        } else if (exchange == null || exchange.endedInput()) {
            Transport.cut(socket.channel);
        }
        if (phase == Phase.SERVING) {
            setAlarm(RESET_POLL);
        }
    }

    private void endTunnelInput() {
        if (tunnel != null) {
            tunnel.end(null);
            tunnel.deliver();
        }
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
        Faults.reportIfOurs(cause);
        Transport.cut(socket.channel);
    }

    @Override
    public void channelInactive(ChannelHandlerContext context) {
        phase = Phase.CLOSING;
        if (exchange != null) {
            exchange.clientLeft();
        }
        if (tunnel != null) {
            tunnel.discard();
        }
        outbox.release();
        socket.alarm.dispose();
    }
}
