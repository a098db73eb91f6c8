package headgate.reactive.io;

import headgate.core.upstream.Endpoint;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelException;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelOption;
import io.netty.channel.IoHandlerFactory;
import io.netty.channel.epoll.Epoll;
import io.netty.channel.epoll.EpollChannelOption;
import io.netty.channel.epoll.EpollDomainSocketChannel;
import io.netty.channel.epoll.EpollServerSocketChannel;
import io.netty.channel.epoll.EpollSocketChannel;
import io.netty.channel.nio.AbstractNioChannel;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.socket.ChannelInputShutdownEvent;
import io.netty.channel.socket.DuplexChannel;
import io.netty.channel.socket.SocketChannel;
import io.netty.channel.socket.nio.NioDomainSocketChannel;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.channel.socket.nio.NioSocketChannel;
import io.netty.channel.unix.DomainSocketAddress;
import io.netty.channel.unix.UnixChannel;
import io.netty.handler.ssl.SslCloseCompletionEvent;
import io.netty.handler.ssl.SslHandler;
import io.netty.handler.ssl.SslProtocols;
import java.io.IOException;
import java.net.SocketAddress;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;

/** The kind of socket in use: Linux's epoll where its native library loads, and otherwise the JDK's own. */
public enum Transport {
    EPOLL {
        // The kernel reports room only once much of a send buffer is free, and that buffer grows to megabytes. Holding
        // back less lets a slow client's progress be seen within its stall timeout.
        private static final long UNSENT_IN_KERNEL = 32 * 1024;

        private static final int TCP_CLOSE = 7;

        @Override
        public IoHandlerFactory handlers() {
            return EpollWatcher.newFactory();
        }

        @Override
        public ServerBootstrap listener() {
            return new ServerBootstrap()
                    .channelFactory(EpollServerSocketChannel::new)
                    .childOption(EpollChannelOption.TCP_NOTSENT_LOWAT, UNSENT_IN_KERNEL);
        }

        @Override
        public DuplexChannel newSocket(Endpoint to) {
            return to.isUnix() ? new EpollDomainSocketChannel() : withoutDelay(new EpollSocketChannel());
        }

        @Override
        public SocketAddress addressOf(Endpoint endpoint) {
            return endpoint.address() instanceof UnixDomainSocketAddress unix
                    ? new DomainSocketAddress(unix.getPath().toString())
                    : endpoint.address();
        }

        @Override
        public boolean wasReset(SocketChannel halfClosed) {
            return ((EpollSocketChannel) halfClosed).tcpInfo().state() == TCP_CLOSE;
        }

        @Override
        public boolean isQuiet(DuplexChannel idle, ByteBuffer scratch) {
            try {
                return ((UnixChannel) idle).fd().read(scratch, 0, 1) == 0;
            } catch (IOException _) {
                return false;
            }
        }
    },

    NIO {
        @Override
        public IoHandlerFactory handlers() {
            return NioIoHandler.newFactory();
        }

        @Override
        public ServerBootstrap listener() {
            return new ServerBootstrap().channelFactory(NioServerSocketChannel::new);
        }

        @Override
        public DuplexChannel newSocket(Endpoint to) {
            return to.isUnix() ? new NioDomainSocketChannel() : withoutDelay(new NioSocketChannel());
        }

        @Override
        public boolean isQuiet(DuplexChannel idle, ByteBuffer scratch) {
            // Whatever this reads goes down the pipeline, which closes an idle connection that is not silent.
            ((AbstractNioChannel) idle).unsafe().read();
            return idle.isActive();
        }
    };

    public static Transport best() {
        return Epoll.isAvailable() ? EPOLL : NIO;
    }

    /** Closes at once, past TLS, whose close_notify would wait for the peer and could make a cut body look whole. */
    public static void cut(Channel channel) {
        ChannelHandlerContext first = channel.pipeline().firstContext();
        if (first != null) {
            ChannelFuture _ = first.close();
        }
    }

    /** Shuts the sending half, behind what has been written. The result completes once that has been sent. */
    public static ChannelFuture endOutput(DuplexChannel channel) {
        SslHandler tls = channel.pipeline().get(SslHandler.class);
        // TLS drops what has not been flushed when it closes.
        channel.flush();
        ChannelFuture sent = tls == null ? channel.writeAndFlush(Unpooled.EMPTY_BUFFER) : tls.closeOutbound();
        return sent.addListener(_ -> {
            ChannelFuture _ = channel.shutdownOutput();
        });
    }

    /** True for a pipeline's event which says that the peer will send no more, and may still read. */
    public static boolean isEndOfInput(Channel channel, Object event) {
        return event instanceof ChannelInputShutdownEvent || (isTlsGoodbye(event) && speaksTls13(channel));
    }

    /** A peer may send it and leave the socket open. Before TLS 1.3 it ends both directions. */
    public static boolean isTlsGoodbye(Object event) {
        return event instanceof SslCloseCompletionEvent closed && closed.isSuccess();
    }

    private static boolean speaksTls13(Channel channel) {
        SslHandler tls = channel.pipeline().get(SslHandler.class);
        return tls != null && tls.engine().getSession().getProtocol().equals(SslProtocols.TLS_v1_3);
    }

    /** Cuts with a reset, the only sign of a broken body that is ended by closing. */
    public static void reset(Channel channel) {
        if (channel.isActive()) {
            channel.config().setOption(ChannelOption.SO_LINGER, 0);
        }
        cut(channel);
    }

    public abstract IoHandlerFactory handlers();

    public abstract ServerBootstrap listener();

    /** Throws {@link ChannelException} if the process has no descriptor to spare. */
    public abstract DuplexChannel newSocket(Endpoint to);

    public SocketAddress addressOf(Endpoint endpoint) {
        return endpoint.address();
    }

    private static DuplexChannel withoutDelay(SocketChannel channel) {
        channel.config().setTcpNoDelay(true);
        return channel;
    }

    /** Netty stops watching a socket whose input has ended. Where this cannot tell, the next write will fail. */
    public boolean wasReset(SocketChannel halfClosed) {
        return false;
    }

    /** Reads once without waiting, to catch a close that the loop has not yet seen. False means discard. */
    public abstract boolean isQuiet(DuplexChannel idle, ByteBuffer scratch);
}
