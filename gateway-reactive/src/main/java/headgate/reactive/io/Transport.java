package headgate.reactive.io;

import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.Channel;
import io.netty.channel.ChannelException;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelOption;
import io.netty.channel.IoHandlerFactory;
import io.netty.channel.epoll.Epoll;
import io.netty.channel.epoll.EpollChannelOption;
import io.netty.channel.epoll.EpollIoHandler;
import io.netty.channel.epoll.EpollServerSocketChannel;
import io.netty.channel.epoll.EpollSocketChannel;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.socket.SocketChannel;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.channel.socket.nio.NioSocketChannel;
import java.io.IOException;
import java.nio.ByteBuffer;

/** The kind of socket in use: Linux's epoll where its native library loads, and otherwise the JDK's own. */
public enum Transport {
    EPOLL {
        // The kernel reports room only once much of a send buffer is free, and that buffer grows to megabytes. Holding
        // back less lets a slow client's progress be seen within its stall timeout.
        private static final long UNSENT_IN_KERNEL = 32 * 1024;

        @Override
        public IoHandlerFactory handlers() {
            return EpollIoHandler.newFactory();
        }

        @Override
        public ServerBootstrap listener() {
            return new ServerBootstrap()
                    .channelFactory(EpollServerSocketChannel::new)
                    .childOption(EpollChannelOption.TCP_NOTSENT_LOWAT, UNSENT_IN_KERNEL);
        }

        @Override
        public SocketChannel newSocket() {
            return new EpollSocketChannel();
        }

        @Override
        public boolean isQuiet(SocketChannel idle, ByteBuffer scratch) {
            try {
                return ((EpollSocketChannel) idle).fd().read(scratch, 0, 1) == 0;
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
        public SocketChannel newSocket() {
            return new NioSocketChannel();
        }

        @Override
        public boolean isQuiet(SocketChannel idle, ByteBuffer scratch) {
            // Whatever this reads goes down the pipeline, which closes an idle connection that is not silent.
            ((NioSocketChannel) idle).unsafe().read();
            return idle.isActive();
        }
    };

    public static Transport best() {
        return Epoll.isAvailable() ? EPOLL : NIO;
    }

    /** Closes at once, past TLS, whose orderly goodbye would wait for the peer and could make a cut body look whole. */
    public static void cut(Channel channel) {
        ChannelHandlerContext first = channel.pipeline().firstContext();
        if (first != null) {
            ChannelFuture _ = first.close();
        }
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
    public abstract SocketChannel newSocket();

    /** Reads once without waiting, to catch a close that the loop has not yet seen. False means discard. */
    public abstract boolean isQuiet(SocketChannel idle, ByteBuffer scratch);
}
