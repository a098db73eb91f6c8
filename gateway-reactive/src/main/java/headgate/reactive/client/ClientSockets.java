package headgate.reactive.client;

import headgate.core.call.ClientConnection;
import headgate.core.config.Config;
import headgate.core.gateway.Gateway;
import headgate.core.gateway.Listener;
import headgate.reactive.io.Loop;
import io.netty.channel.ChannelFuture;
import io.netty.channel.socket.SocketChannel;
import java.net.InetSocketAddress;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;

/** The clients' connections on one event loop. */
public final class ClientSockets {
    final Loop loop;
    final Gateway gateway;
    final Function<ClientExchange, ExchangeHandler> handlers;
    final Set<ClientSocket> open = new HashSet<>();

    /** Read once: the limits on heads and idle connections need a restart to change. */
    final Config.Clients limits;

    private boolean draining;

    public ClientSockets(Loop loop, Gateway gateway, Function<ClientExchange, ExchangeHandler> handlers) {
        this.loop = loop;
        this.gateway = gateway;
        this.handlers = handlers;
        this.limits = gateway.config().clients();
    }

    public Loop loop() {
        return loop;
    }

    public void accept(Listener listener, SocketChannel channel) {
        InetSocketAddress peer = channel.remoteAddress();
        ClientConnection connection = peer == null ? null : listener.accept(peer);
        if (connection == null) {
            ChannelFuture _ = channel.close();
        } else {
            new ClientSocket(this, channel, connection).open(listener.tls());
        }
    }

    boolean isDraining() {
        return draining;
    }

    public void drain() {
        draining = true;
        List.copyOf(open).forEach(ClientSocket::drain);
    }

    public void cut() {
        List.copyOf(open).forEach(ClientSocket::cut);
    }
}
