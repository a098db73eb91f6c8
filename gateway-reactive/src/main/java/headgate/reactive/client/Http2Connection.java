package headgate.reactive.client;

import headgate.core.http.Reason;
import headgate.core.http.ResetRate;
import headgate.core.http.WireLimits;
import headgate.reactive.io.Faults;
import headgate.reactive.io.Http2Handler;
import headgate.reactive.io.Transport;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.handler.codec.http2.Http2Error;
import io.netty.handler.codec.http2.Http2EventAdapter;
import io.netty.handler.codec.http2.Http2Exception;
import io.netty.handler.codec.http2.Http2Headers;
import io.netty.handler.codec.http2.Http2Settings;
import io.netty.handler.codec.http2.Http2Stream;
import io.netty.util.collection.IntObjectHashMap;
import io.netty.util.collection.IntObjectMap;

/** A client's HTTP/2 connection. Netty keeps the protocol's rules; each stream becomes an {@link Http2Exchange}. */
final class Http2Connection extends Http2EventAdapter {
    private final ClientSocket socket;
    private final Http2Handler handler;
    private final IntObjectMap<Http2Exchange> exchanges = new IntObjectHashMap<>();
    private final UnfinishedFrames input;
    private boolean leaving;
    private final ResetRate resets = new ResetRate();

    private Http2Connection(ClientSocket socket) {
        this.socket = socket;
        this.input = new UnfinishedFrames(socket);
        this.handler = Http2Handler.towardsClient(
                socket.loop, socket.channel, socket.limits.maxHead(), this, this::clientErred);
    }

    static void serve(ClientSocket socket) {
        if (!socket.connection.beginsHttp2()) {
            socket.refused(Reason.MEMORY_EXHAUSTED);
            socket.cut();
            return;
        }
        Http2Connection connection = new Http2Connection(socket);
        connection.handler.connection().addListener(connection);
        connection.liftStreamBound();
        socket.onAlarm(connection::close);
        socket.onDrain(connection::goAway);
        socket.channel.pipeline().addLast(connection.input, connection.handler, new ChannelInboundHandlerAdapter() {
            @Override
            public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
                Faults.reportIfOurs(cause);
                Transport.cut(context.channel());
            }
        });
        if (socket.group.isDraining()) {
            connection.goAway();
        }
    }

    Http2Handler handler() {
        return handler;
    }

    @Override
    public void onSettingsRead(ChannelHandlerContext context, Http2Settings settings) throws Http2Exception {
        handler.openWindow();
    }

    @Override
    public void onSettingsAckRead(ChannelHandlerContext context) {
        liftStreamBound();
    }

    /**
     * Netty forgets a stream that it refuses, and ends the connection when its body comes. So the bound is kept here.
     */
    private void liftStreamBound() {
        handler.connection().remote().maxActiveStreams(Integer.MAX_VALUE);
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
            boolean endOfStream)
            throws Http2Exception {
        Http2Exchange exchange = exchanges.get(id);
        if (exchange != null) {
            exchange.readTrailers(headers, endOfStream);
        } else if (exchanges.size() >= WireLimits.MAX_STREAMS) {
            handler.reset(handler.connection().stream(id), Http2Error.REFUSED_STREAM);
            return;
        } else {
            exchange = new Http2Exchange(socket, this, handler.connection().stream(id), headers, endOfStream);
            exchanges.put(id, exchange);
            socket.alarm.clear();
        }
        exchange.advance();
    }

    @Override
    public int onDataRead(ChannelHandlerContext context, int id, ByteBuf data, int padding, boolean endOfStream) {
        Http2Exchange exchange = exchanges.get(id);
        if (exchange == null) {
            return data.readableBytes() + padding;
        }
        exchange.readData(data, endOfStream);
        return padding;
    }

    @Override
    public void onRstStreamRead(ChannelHandlerContext context, int id, long code) {
        countReset();
    }

    private void clientErred(Http2Exception error) {
        if (error instanceof Http2Exception.HeaderListSizeException) {
            socket.refused(Reason.HEAD_TOO_LARGE);
        } else if (error.error() == Http2Error.PROTOCOL_ERROR
                && !exchanges.containsKey(Http2Exception.streamId(error))) {
            socket.refused(Reason.BAD_REQUEST);
        }
        countReset();
    }

    private void countReset() {
        switch (resets.count(System.nanoTime())) {
            case KEEP -> {}
            case GO_AWAY -> goAway();
            case CUT -> socket.cut();
        }
    }

    @Override
    public void onStreamClosed(Http2Stream stream) {
        Http2Exchange exchange = exchanges.remove(stream.id());
        if (exchange == null) {
            return;
        }
        // Netty closes a stream just before it reports the last write, which must be heard first.
        socket.loop.afterReads(exchange::clientLeft);
        if (exchanges.isEmpty() && socket.channel.isActive()) {
            socket.alarm.set((leaving ? WireLimits.LINGER : socket.limits.idleTimeout()).toNanos());
        }
    }

    /** Lets the open streams finish and takes no more. The client is expected to close; else the alarm does. */
    void goAway() {
        ChannelHandlerContext context = socket.channel.pipeline().context(handler);
        if (leaving || context == null || !socket.channel.isActive()) {
            return;
        }
        leaving = true;
        int last = handler.connection().remote().lastStreamCreated();
        ChannelFuture _ =
                handler.goAway(context, last, Http2Error.NO_ERROR.code(), Unpooled.EMPTY_BUFFER, context.newPromise());
        socket.channel.flush();
        if (exchanges.isEmpty()) {
            socket.alarm.set(WireLimits.LINGER.toNanos());
        }
    }

    private void close() {
        socket.onAlarm(socket::cut);
        socket.alarm.set(WireLimits.LINGER.toNanos());
        ChannelFuture _ = socket.channel.close();
    }
}
