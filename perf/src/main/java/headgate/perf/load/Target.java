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
import io.netty.handler.ssl.SslContext;
import io.netty.handler.ssl.SslContextBuilder;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;

/** Where a load goes and what it sends: an address resolved once, and requests encoded once. */
public final class Target {
    /** Its multiples fill the range from 0 to 1 evenly, so that even a short load has the weights' proportions. */
    private static final double GOLDEN_RATIO = (Math.sqrt(5) - 1) / 2;

    private final InetSocketAddress address;
    private final @Nullable SslContext tls;
    private final List<Encoded> requests;
    private final double[] weightsUpTo;
    private final AtomicLong sent = new AtomicLong();

    record Encoded(Request request, ByteBuf bytes) {}

    /** GETs of one URL. */
    public Target(URI uri) {
        this(uri, List.of(Request.get(uri)));
    }

    /** The requests, by their weights, to the scheme, host and port of {@code uri}. */
    public Target(URI uri, List<Request> mix) {
        boolean secure = "https".equalsIgnoreCase(uri.getScheme());
        int defaultPort = secure ? 443 : 80;
        address = new InetSocketAddress(uri.getHost(), uri.getPort() < 0 ? defaultPort : uri.getPort());
        try {
            tls = secure ? SslContextBuilder.forClient().build() : null;
        } catch (SSLException e) {
            throw new UncheckedIOException(e);
        }
        List<Request.Header> host = List.of(new Request.Header("Host", uri.getRawAuthority()));
        requests = mix.stream()
                .map(request -> request.orHeaders(host))
                .map(request -> new Encoded(request, constant(request.encode())))
                .toList();
        weightsUpTo = mix.stream().mapToDouble(Request::weight).toArray();
        Arrays.parallelPrefix(weightsUpTo, Double::sum);
    }

    /** Bytes that can be written again and again with no copy, and that the collector frees. */
    static ByteBuf constant(byte[] bytes) {
        return Unpooled.unreleasableBuffer(Unpooled.wrappedBuffer(
                ByteBuffer.allocateDirect(bytes.length).put(bytes).flip()));
    }

    Encoded next() {
        if (requests.size() == 1) {
            return requests.getFirst();
        }
        double point = (sent.incrementAndGet() * GOLDEN_RATIO % 1) * weightsUpTo[weightsUpTo.length - 1];
        int found = Arrays.binarySearch(weightsUpTo, point);
        return requests.get(found < 0 ? -found - 1 : found);
    }

    ChannelFuture connect(EventLoop loop, ChannelHandler... handlers) {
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
                        channel.pipeline().addLast(handlers);
                    }
                })
                .connect(address);
    }
}
