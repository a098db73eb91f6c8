package headgate.reactive.spring;

import headgate.core.gateway.Gateway;
import headgate.core.gateway.Listener;
import headgate.core.http.WireLimits;
import headgate.reactive.client.ClientSockets;
import headgate.reactive.io.Faults;
import headgate.reactive.io.Loop;
import headgate.reactive.io.Transport;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoop;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.socket.SocketChannel;
import io.netty.util.concurrent.DefaultThreadFactory;
import io.netty.util.concurrent.EventExecutor;
import io.netty.util.concurrent.ScheduledFuture;
import java.io.UncheckedIOException;
import java.net.BindException;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.web.server.WebServer;
import org.springframework.http.server.reactive.HttpHandler;

/**
 * The Boot application's web server. Reactor Netty's is not used: it refuses targets that {@link java.net.URI} cannot
 * parse, and costs as much again as all the rest.
 */
public final class NettyWebServer implements WebServer {
    private static final long SHUTDOWN_SECONDS = 5;

    private final Gateway gateway;
    private final HttpHandler handler;
    private final boolean filtered;
    private final List<Dispatcher> dispatchers = new ArrayList<>();

    private final IdentityHashMap<EventExecutor, ClientSockets> loops = new IdentityHashMap<>();
    private @Nullable EventLoopGroup group;
    private final List<Channel> ports = new ArrayList<>();

    /** {@code filtered} is false only for the handler of {@link Pools#onlyRoute}. */
    public NettyWebServer(Gateway gateway, HttpHandler handler, boolean filtered) {
        this.filtered = filtered;
        this.gateway = gateway;
        this.handler = handler;
    }

    /** Throws {@link UncheckedIOException} if an address cannot be bound. */
    @Override
    public void start() {
        Transport transport = Transport.best();
        group = new MultiThreadIoEventLoopGroup(
                Runtime.getRuntime().availableProcessors(),
                new DefaultThreadFactory("headgate-reactive"),
                transport.handlers());
        group.forEach(events -> {
            Loop loop = new Loop((EventLoop) events, transport);
            Dispatcher dispatcher = new Dispatcher(loop, gateway, handler, filtered);
            dispatchers.add(dispatcher);
            loops.put(events, new ClientSockets(loop, gateway, dispatcher::dispatch));
        });
        for (Listener listener : gateway.listeners()) {
            bind(listener, transport, group);
        }
    }

    private void bind(Listener listener, Transport transport, EventLoopGroup events) {
        ChannelFuture bound = transport
                .listener()
                .group(events)
                .option(ChannelOption.SO_BACKLOG, WireLimits.ACCEPT_BACKLOG)
                .handler(new AcceptFailures())
                .childHandler(new ChannelInitializer<SocketChannel>() {
                    @Override
                    protected void initChannel(SocketChannel channel) {
                        Objects.requireNonNull(loops.get(channel.eventLoop())).accept(listener, channel);
                    }
                })
                .bind(listener.address())
                .awaitUninterruptibly();
        if (!bound.isSuccess()) {
            stop();
            // The native transport puts the name of the system call before the reason.
            String reason = String.valueOf(bound.cause().getMessage()).replaceFirst("^bind\\(.*: ", "");
            throw new UncheckedIOException(new BindException(reason));
        }
        ports.add(bound.channel());
        listener.bound((InetSocketAddress) bound.channel().localAddress());
    }

    public InetSocketAddress address() {
        return (InetSocketAddress) ports.getFirst().localAddress();
    }

    @Override
    public int getPort() {
        return ports.isEmpty() ? -1 : address().getPort();
    }

    /** Requests that have begun and not ended, whether they are in a filter or in a call. */
    public int openRequests() {
        return dispatchers.stream()
                .mapToInt(dispatcher -> dispatcher.open.get())
                .sum();
    }

    /** Runs the task on the next event loop in turn. */
    public void runOnLoop(Runnable task) {
        Objects.requireNonNull(loops.get(Objects.requireNonNull(group).next()))
                .loop()
                .later(task);
    }

    public void stopAccepting() {
        if (ports.stream().anyMatch(Channel::isOpen)) {
            ports.forEach(port -> port.close().awaitUninterruptibly());
            loops.values().forEach(clients -> clients.loop().later(clients::drain));
        }
    }

    @Override
    public void stop() {
        if (group != null && !group.isShuttingDown()) {
            stopAccepting();
            loops.values()
                    .forEach(clients ->
                            clients.loop().events.submit(clients::cut).awaitUninterruptibly());
            group.shutdownGracefully(0, SHUTDOWN_SECONDS, TimeUnit.SECONDS).awaitUninterruptibly();
        }
    }

    /** Out of descriptors, accepting fails until some are closed. Waiting clients stay in the backlog meanwhile. */
    private static final class AcceptFailures extends ChannelInboundHandlerAdapter {
        private static final long PAUSE_MILLIS = 100;

        @Override
        public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
            context.channel().config().setAutoRead(false);
            ScheduledFuture<?> _ = context.executor()
                    .schedule(() -> context.channel().config().setAutoRead(true), PAUSE_MILLIS, TimeUnit.MILLISECONDS);
            Faults.report("Cannot accept connections: " + cause.getMessage(), null);
        }
    }
}
