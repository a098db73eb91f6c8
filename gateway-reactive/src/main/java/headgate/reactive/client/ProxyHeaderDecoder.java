package headgate.reactive.client;

import headgate.core.http.ProxyHeader;
import headgate.reactive.io.Faults;
import headgate.reactive.io.Transport;
import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelHandlerContext;
import io.netty.handler.codec.ByteToMessageDecoder;
import java.nio.ByteBuffer;
import java.util.List;

/** Reads the PROXY protocol's header, then gives way to TLS or HTTP. */
final class ProxyHeaderDecoder extends ByteToMessageDecoder {
    private final ProxyHeader header;
    private final Runnable serve;

    ProxyHeaderDecoder(ProxyHeader header, Runnable serve) {
        this.header = header;
        this.serve = serve;
    }

    @Override
    protected void decode(ChannelHandlerContext context, ByteBuf in, List<Object> out) {
        ByteBuffer input = in.nioBuffer().slice();
        ProxyHeader.Progress progress = header.read(input);
        in.skipBytes(progress == ProxyHeader.Progress.MALFORMED ? in.readableBytes() : input.position());
        if (progress == ProxyHeader.Progress.DONE) {
            serve.run();
            context.pipeline().remove(this);
        } else if (progress == ProxyHeader.Progress.MALFORMED) {
            Transport.cut(context.channel());
        }
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
        Faults.reportIfOurs(cause);
        Transport.cut(context.channel());
    }
}
