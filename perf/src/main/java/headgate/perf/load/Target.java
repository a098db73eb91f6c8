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
import io.netty.handler.ssl.ApplicationProtocolConfig;
import io.netty.handler.ssl.ApplicationProtocolNames;
import io.netty.handler.ssl.SslContext;
import io.netty.handler.ssl.SslContextBuilder;
import io.netty.handler.ssl.SslProvider;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.ByteBuffer;
import java.security.cert.X509Certificate;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;

/** Where a load goes and what it sends: an address resolved once, and requests encoded once. */
public final class Target {
    /** Its multiples fill the range from 0 to 1 evenly, so that even a short load has the weights' proportions. */
    private static final double GOLDEN_RATIO = (Math.sqrt(5) - 1) / 2;

    private final InetSocketAddress address;
    private final Protocol protocol;
    private final @Nullable SslContext tls;
    private final List<Encoded> requests;
    private final double[] weightsUpTo;
    private final AtomicLong sent = new AtomicLong();

    /** {@code bytes} is the whole request as HTTP/1.1. */
    record Encoded(Request request, ByteBuf bytes) {
        ByteBuf body() {
            int length = request.body().length();
            return bytes.slice(bytes.capacity() - length, length);
        }
    }

    /** GETs of one URL. */
    public Target(URI uri) {
        this(uri, List.of(Request.get(uri)));
    }

    /** The requests, by their weights, to the scheme, host and port of {@code uri}. */
    public Target(URI uri, List<Request> mix) {
        this(uri, mix, Protocol.HTTP1, Optional.empty());
    }

    /** With {@code trusted}, that certificate stands in for the JDK's roots. */
    public Target(URI uri, List<Request> mix, Protocol protocol, Optional<X509Certificate> trusted) {
        this.protocol = protocol;
        boolean secure = "https".equalsIgnoreCase(uri.getScheme());
        int defaultPort = secure ? 443 : 80;
        address = new InetSocketAddress(uri.getHost(), uri.getPort() < 0 ? defaultPort : uri.getPort());
        tls = secure ? tls(protocol, trusted) : null;
        List<Request.Header> host = List.of(new Request.Header("Host", uri.getRawAuthority()));
        requests = mix.stream()
                .map(request -> request.orHeaders(host))
                .map(request -> new Encoded(request, constant(request.encode())))
                .toList();
        weightsUpTo = mix.stream().mapToDouble(Request::weight).toArray();
        Arrays.parallelPrefix(weightsUpTo, Double::sum);
    }

    private static SslContext tls(Protocol protocol, Optional<X509Certificate> trusted) {
        // The JDK's, whatever else is on the class path, so that every run has the same client.
        SslContextBuilder builder = SslContextBuilder.forClient().sslProvider(SslProvider.JDK);
        trusted.ifPresent(builder::trustManager);
        if (protocol == Protocol.HTTP2) {
            builder.applicationProtocolConfig(new ApplicationProtocolConfig(
                    ApplicationProtocolConfig.Protocol.ALPN,
                    ApplicationProtocolConfig.SelectorFailureBehavior.NO_ADVERTISE,
                    ApplicationProtocolConfig.SelectedListenerFailureBehavior.ACCEPT,
                    ApplicationProtocolNames.HTTP_2));
        }
        try {
            return builder.build();
        } catch (SSLException e) {
            throw new UncheckedIOException(e);
        }
    }

    Protocol protocol() {
        return protocol;
    }

    String scheme() {
        return tls == null ? "http" : "https";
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
        // The JDK resumes a session only with a peer whose port it knows, and a new client has none to resume.
        int sessionPort = protocol == Protocol.HTTP1_ONCE ? -1 : address.getPort();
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
                                    .addLast(tls.newHandler(channel.alloc(), address.getHostString(), sessionPort));
                        }
                        channel.pipeline().addLast(handlers);
                    }
                })
                .connect(address);
    }
}
