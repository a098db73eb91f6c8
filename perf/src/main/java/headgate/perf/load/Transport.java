package headgate.perf.load;

import io.netty.channel.EventLoop;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.epoll.Epoll;
import io.netty.channel.epoll.EpollIoHandler;
import io.netty.channel.epoll.EpollServerSocketChannel;
import io.netty.channel.epoll.EpollSocketChannel;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.socket.ServerSocketChannel;
import io.netty.channel.socket.SocketChannel;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.channel.socket.nio.NioSocketChannel;
import io.netty.handler.codec.http.HttpDecoderConfig;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.util.concurrent.TimeUnit;

/** Netty on epoll where there is one: its timers keep microseconds, where a selector's keep milliseconds. */
final class Transport {
    private static final boolean EPOLL = Epoll.isAvailable();

    private Transport() {}

    static EventLoop newLoop(String name) {
        return newLoop(name, 1);
    }

    /** One of a group of so many threads, which is its {@code parent()}. */
    static EventLoop newLoop(String name, int threads) {
        return new MultiThreadIoEventLoopGroup(
                        threads,
                        new DefaultThreadFactory(name, true, Thread.NORM_PRIORITY),
                        EPOLL ? EpollIoHandler.newFactory() : NioIoHandler.newFactory())
                .next();
    }

    /** Closes the sockets of the loop's group, and ends its threads. */
    static void stop(EventLoop loop) {
        loop.parent().shutdownGracefully(0, 5, TimeUnit.SECONDS).awaitUninterruptibly();
    }

    static Class<? extends SocketChannel> socket() {
        return EPOLL ? EpollSocketChannel.class : NioSocketChannel.class;
    }

    static Class<? extends ServerSocketChannel> serverSocket() {
        return EPOLL ? EpollServerSocketChannel.class : NioServerSocketChannel.class;
    }

    /** Does as little as it can, to leave the processor to what is being measured. */
    static HttpDecoderConfig decoding() {
        return new HttpDecoderConfig()
                .setValidateHeaders(false)
                .setMaxHeaderSize(64 * 1024)
                .setMaxChunkSize(1024 * 1024);
    }
}
