package headgate.reactive;

import headgate.core.gateway.Gateway;
import headgate.core.upstream.Endpoint;
import headgate.core.upstream.IdleConnections;
import io.netty.channel.EventLoop;
import java.nio.ByteBuffer;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.springframework.http.server.reactive.HttpHandler;

/** One event loop, with the connections that live on it. */
final class Loop {
    private static final long SWEEP_MILLIS = 250;

    final EventLoop events;
    final Transport transport;
    final Gateway gateway;
    final HttpHandler handler;

    /** Shared, since a head is spelled out and copied in one go. */
    final HeadText headText = new HeadText();

    final IdleConnections<ServerConnection> idleServers = new IdleConnections<>(System::nanoTime);
    final Set<ClientSocket> clients = new HashSet<>();

    private final ByteBuffer scratch = ByteBuffer.allocateDirect(1);
    private boolean draining;

    Loop(EventLoop events, Transport transport, Gateway gateway, HttpHandler handler) {
        this.events = events;
        this.transport = transport;
        this.gateway = gateway;
        this.handler = handler;
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The sweep ends with the loop.
    void start() {
        events.scheduleWithFixedDelay(
                () -> idleServers.takeExpired().forEach(ServerConnection::close),
                SWEEP_MILLIS,
                SWEEP_MILLIS,
                TimeUnit.MILLISECONDS);
    }

    Alarm alarm(Runnable action) {
        return new Alarm(events, action);
    }

    /** Runs the task now if this is the loop's thread, and otherwise soon. */
    void run(Runnable task) {
        if (events.inEventLoop()) {
            task.run();
        } else {
            later(task);
        }
    }

    /** Runs the task once the caller's stack has unwound. */
    void later(Runnable task) {
        try {
            events.execute(task);
        } catch (RejectedExecutionException _) {
            // The engine has closed, and has ended every call.
        }
    }

    /** A kept-alive connection to the server, if there is one. {@code verify} spends a system call to be surer of it. */
    @Nullable
    ServerConnection takeIdle(Endpoint endpoint, boolean verify) {
        for (ServerConnection idle = idleServers.take(endpoint); idle != null; idle = idleServers.take(endpoint)) {
            if (idle.channel().isActive() && (!verify || transport.isQuiet(idle.channel(), scratch))) {
                return idle;
            }
            idle.close();
        }
        return null;
    }

    boolean isDraining() {
        return draining;
    }

    void drain() {
        draining = true;
        List.copyOf(clients).forEach(ClientSocket::drain);
    }

    void cutClients() {
        List.copyOf(clients).forEach(ClientSocket::cut);
    }
}
