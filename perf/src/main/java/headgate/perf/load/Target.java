package headgate.perf.load;

import io.netty.bootstrap.Bootstrap;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoop;
import io.netty.handler.codec.http.HttpResponseDecoder;
import io.netty.handler.ssl.SslContext;
import io.netty.handler.ssl.SslContextBuilder;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;

/** Where a load goes: an address resolved once, and a GET encoded once. */
final class Target {
    private final InetSocketAddress address;
    private final @Nullable SslContext tls;
    private final ByteBuf request;

    Target(URI uri) {
        boolean secure = "https".equalsIgnoreCase(uri.getScheme());
        int defaultPort = secure ? 443 : 80;
        address = new InetSocketAddress(uri.getHost(), uri.getPort() < 0 ? defaultPort : uri.getPort());
        try {
            tls = secure ? SslContextBuilder.forClient().build() : null;
        } catch (SSLException e) {
            throw new UncheckedIOException(e);
        }
        URI ascii = URI.create(uri.toASCIIString());
        String path = ascii.getRawPath().isEmpty() ? "/" : ascii.getRawPath();
        String query = ascii.getRawQuery() == null ? "" : "?" + ascii.getRawQuery();
        request = constant(("GET " + path + query + " HTTP/1.1\r\nHost: " + ascii.getRawAuthority() + "\r\n\r\n")
                .getBytes(StandardCharsets.US_ASCII));
    }

    /** Bytes that can be written again and again with no copy, and that the collector frees. */
    static ByteBuf constant(byte[] bytes) {
        return Unpooled.unreleasableBuffer(Unpooled.wrappedBuffer(
                ByteBuffer.allocateDirect(bytes.length).put(bytes).flip()));
    }

    ByteBuf request() {
        return request.duplicate();
    }

    ChannelFuture connect(EventLoop loop, ChannelHandler handler) {
        return new Bootstrap()
                .group(loop)
                .channel(Transport.socket())
                // Thousands of hang-ups would otherwise hold their ports in TIME_WAIT, and slow every later connect.
                .option(ChannelOption.SO_LINGER, 0)
                .handler(new ChannelInitializer<Channel>() {
                    @Override
                    protected void initChannel(Channel channel) {
                        if (tls != null) {
                            channel.pipeline()
                                    .addLast(tls.newHandler(
                                            channel.alloc(), address.getHostString(), address.getPort()));
                        }
                        channel.pipeline().addLast(new HttpResponseDecoder(Transport.decoding()), handler);
                    }
                })
                .connect(address);
    }
}
