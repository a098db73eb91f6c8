package headgate.reactive.server;

import headgate.core.call.Failure;
import headgate.core.upstream.Http2Connection;
import headgate.core.upstream.Http2Wire;
import headgate.reactive.io.Faults;
import headgate.reactive.io.Http2Handler;
import headgate.reactive.io.Loop;
import headgate.reactive.io.Transport;
import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelException;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.socket.DuplexChannel;
import io.netty.handler.codec.http2.Http2EventAdapter;
import io.netty.handler.codec.http2.Http2Exception;
import io.netty.handler.codec.http2.Http2Headers;
import io.netty.handler.codec.http2.Http2Settings;
import io.netty.handler.codec.http2.Http2Stream;
import io.netty.handler.ssl.SslHandler;
import io.netty.util.collection.IntObjectHashMap;
import io.netty.util.collection.IntObjectMap;
import java.net.BindException;
import java.util.ArrayDeque;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** An HTTP/2 connection to a server. The core's pool decides when it opens and closes, and which calls share it. */
final class Http2Socket extends Http2EventAdapter implements Http2Wire {
    private final Loop loop;
    private final Http2Connection<Http2Socket> pooled;
    private final IntObjectMap<Http2Codec> codecs = new IntObjectHashMap<>();
    private final ArrayDeque<Http2Codec> withNews = new ArrayDeque<>();
    private @Nullable DuplexChannel channel;
    private @Nullable Http2Handler handler;
    private boolean closed;

    Http2Socket(Loop loop, Http2Connection<Http2Socket> pooled) {
        this.loop = loop;
        this.pooled = pooled;
    }

    @Override
    public void dial() {
        if (closed) {
            return;
        }
        DuplexChannel opened;
        try {
            opened = loop.transport.newSocket(pooled.endpoint());
        } catch (ChannelException _) {
            pooled.closed(new BindException("no descriptor is free"));
            return;
        }
        channel = opened;
        opened.pipeline().addLast(new Ending());
        Dial.start(loop, opened, pooled.endpoint(), cause -> {
            if (cause == null) {
                connected(opened);
            } else {
                pooled.closed(cause);
            }
        });
    }

    private void connected(DuplexChannel opened) {
        SslHandler tls = opened.pipeline().get(SslHandler.class);
        pooled.opened(tls == null ? null : tls.engine().getApplicationProtocol());
        // This runs before Netty closes the streams, as the pool needs.
        opened.closeFuture().addListener(_ -> pooled.closed(null));
        if (!closed) {
            Http2Handler added = Http2Handler.towardsServer(loop, opened, this);
            handler = added;
            added.connection().addListener(this);
            opened.pipeline().addBefore(opened.pipeline().lastContext().name(), null, added);
            opened.flush();
        }
    }

    Http2Handler handler() {
        return Objects.requireNonNull(handler);
    }

    /** Null if the connection takes no more streams. */
    @Nullable
    Http2Stream open(Http2Codec codec) {
        if (closed) {
            return null;
        }
        try {
            var local = handler().connection().local();
            Http2Stream stream = local.createStream(local.incrementAndGetNextStreamId(), false);
            codecs.put(stream.id(), codec);
            return stream;
        } catch (Http2Exception _) {
            return null;
        }
    }

    @Override
    public void ping() {
        ChannelHandlerContext context = handler().context();
        ChannelFuture _ = handler().encoder().writePing(context, false, 0, context.newPromise());
        context.channel().flush();
    }

    @Override
    public void close() {
        if (closed) {
            return;
        }
        closed = true;
        DuplexChannel opened = channel;
        if (opened != null && !opened.isRegistered()) {
            opened.unsafe().closeForcibly();
        } else if (opened != null) {
            // GOAWAY is sent if the socket takes it at once. Nothing waits for a server that may be dead.
            ChannelFuture _ = opened.close();
            Transport.cut(opened);
        }
    }

    @Override
    public void onSettingsRead(ChannelHandlerContext context, Http2Settings settings) throws Http2Exception {
        handler().openWindow();
        pooled.settings(handler().connection().local().maxActiveStreams());
    }

    @Override
    public void onPingAckRead(ChannelHandlerContext context, long data) {
        pooled.pingAnswered();
    }

    @Override
    public void onGoAwayRead(ChannelHandlerContext context, int lastStreamId, long code, ByteBuf debugData) {
        codecs.forEach((id, codec) -> {
            if (id > lastStreamId) {
                codec.broke(Failure.NOT_PROCESSED);
            }
        });
        pooled.goAway(lastStreamId);
    }

    @Override
    public void onHeadersRead(
            ChannelHandlerContext context,
            int id,
            Http2Headers headers,
            int dependency,
            short weight,
            boolean exclusive,
            int padding,
            boolean endOfStream) {
        Http2Codec codec = codecs.get(id);
        if (codec != null) {
            codec.readHeaders(headers, endOfStream);
            tellSoon(codec);
        }
    }

    @Override
    public int onDataRead(ChannelHandlerContext context, int id, ByteBuf data, int padding, boolean endOfStream) {
        Http2Codec codec = codecs.get(id);
        if (codec == null) {
            return data.readableBytes() + padding;
        }
        codec.readData(data, endOfStream);
        tellSoon(codec);
        return padding;
    }

    @Override
    public void onRstStreamRead(ChannelHandlerContext context, int id, long code) {
        Http2Codec codec = codecs.get(id);
        if (codec != null) {
            codec.broke(Failure.ofReset(code));
        }
    }

    @Override
    public void onStreamClosed(Http2Stream stream) {
        Http2Codec codec = codecs.remove(stream.id());
        if (codec != null) {
            // On a live connection, a stream that closes for no other known cause was reset by Netty as malformed.
            codec.broke(closed ? Failure.SERVER_CLOSED : Failure.BAD_RESPONSE);
            tellSoon(codec);
        }
    }

    /**
     * Calls act once the read is over, so that they see all that it brought, and never write from inside the parser.
     */
    private void tellSoon(Http2Codec codec) {
        if (withNews.isEmpty()) {
            loop.later(this::tellAll);
        }
        if (!codec.equals(withNews.peekLast())) {
            withNews.addLast(codec);
        }
    }

    private void tellAll() {
        for (Http2Codec codec = withNews.pollFirst(); codec != null; codec = withNews.pollFirst()) {
            codec.tell();
        }
    }

    /** The last handler, which closes the socket on any fault. */
    private final class Ending extends ChannelInboundHandlerAdapter {
        @Override
        public void userEventTriggered(ChannelHandlerContext context, Object event) {
            if (Transport.isTlsGoodbye(event)) {
                loop.later(() -> Transport.cut(context.channel()));
            }
        }

        @Override
        public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
            Faults.reportIfOurs(cause);
            Transport.cut(context.channel());
        }
    }
}
