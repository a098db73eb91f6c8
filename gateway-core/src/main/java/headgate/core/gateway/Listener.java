package headgate.core.gateway;

import headgate.core.call.ClientConnection;
import headgate.core.call.ConnectionLimit;
import headgate.core.config.Config;
import headgate.core.config.ListenerConfig;
import headgate.core.http.Peer;
import headgate.core.tls.ServerTls;
import java.lang.System.Logger.Level;
import java.net.InetSocketAddress;
import java.util.function.IntSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One address where clients connect. An engine binds it, says so with {@link #bound}, and accepts through it. */
public final class Listener {
    private static final System.Logger LOG = System.getLogger(Listener.class.getName());

    private final int place;
    private final Supplier<Config> config;
    private final ConnectionLimit connections;
    private final @Nullable ServerTls tls;
    private final IntSupplier firstTlsPort;
    private volatile @Nullable InetSocketAddress bound;

    Listener(
            int place,
            Supplier<Config> config,
            ConnectionLimit connections,
            @Nullable ServerTls tls,
            IntSupplier firstTlsPort) {
        this.place = place;
        this.config = config;
        this.connections = connections;
        this.tls = tls;
        this.firstTlsPort = firstTlsPort;
    }

    /** The address to bind. Once it is bound, it has the port that the system picked in place of 0. */
    public InetSocketAddress address() {
        InetSocketAddress wanted = config.get().listeners().get(place).address();
        InetSocketAddress actual = bound;
        return actual == null ? wanted : new InetSocketAddress(wanted.getAddress(), actual.getPort());
    }

    public void bound(InetSocketAddress actual) {
        bound = actual;
    }

    public boolean isBound() {
        return bound != null;
    }

    /** Null if clients speak plain HTTP. */
    public @Nullable ServerTls tls() {
        return tls;
    }

    /**
     * Call it once for each socket. Null means close it: the peer may not connect, or there is no room even to refuse
     * it. Otherwise read {@link ClientConnection#takeProxyHeader}, if there is one, before TLS or HTTP.
     */
    public @Nullable ClientConnection accept(InetSocketAddress from) {
        Config now = config.get();
        ListenerConfig own = now.listeners().get(place);
        Peer peer = new Peer(from.getAddress(), tls != null);
        if (own.proxyProtocol() && now.trustedProxies().stream().noneMatch(range -> range.contains(peer.address()))) {
            LOG.log(
                    Level.WARNING,
                    "Closed a connection to " + own.authority() + " from " + peer.text()
                            + ", since proxy-protocol takes only trusted-proxies");
            return null;
        }
        ClientConnection client = connections.accept(peer, now.clients().maxConnections());
        if (client != null && own.proxyProtocol()) {
            client.expectProxyHeader();
        }
        if (client != null && own.redirectToHttps()) {
            client.redirectToHttps(
                    own.httpsPort() != null ? own.httpsPort() : firstTlsPort.getAsInt(), now.trustedProxies());
        }
        return client;
    }
}
