package headgate.reactive.client;

import headgate.reactive.io.Faults;
import headgate.reactive.io.Transport;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.channel.ChannelHandlerContext;
import io.netty.handler.codec.ByteToMessageDecoder;
import io.netty.handler.codec.http2.Http2CodecUtil;
import java.util.List;

/**
 * Reads the first bytes of a connection with no TLS, then gives way to HTTP/2 if they are its preface, or to HTTP/1.
 */
final class PlainStart extends ByteToMessageDecoder {
    private static final ByteBuf PREFACE = Http2CodecUtil.connectionPrefaceBuf();

    private final ClientSocket socket;

    private PlainStart(ClientSocket socket) {
        this.socket = socket;
    }

    static void serve(ClientSocket socket) {
        socket.onAlarm(() -> Transport.cut(socket.channel));
        socket.channel.pipeline().addLast(new PlainStart(socket));
    }

    @Override
    protected void decode(ChannelHandlerContext context, ByteBuf in, List<Object> out) {
        int length = Math.min(in.readableBytes(), PREFACE.readableBytes());
        if (!ByteBufUtil.equals(PREFACE, PREFACE.readerIndex(), in, in.readerIndex(), length)) {
            Http1Connection.serve(socket);
            context.pipeline().remove(this);
        } else if (length == PREFACE.readableBytes()) {
            Http2Connection.serve(socket);
            context.pipeline().remove(this);
        }
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
        Faults.reportIfOurs(cause);
        Transport.cut(context.channel());
    }
}
