package headgate.loom.client;

import headgate.core.call.ClientConnection;
import headgate.core.config.Config;
import headgate.core.gateway.Gateway;
import headgate.core.http.ProxyHeader;
import headgate.core.tls.ServerTls;
import headgate.loom.io.Link;
import headgate.loom.io.Loop;
import headgate.loom.io.Tls;
import io.undertow.UndertowOptions;
import io.undertow.server.protocol.http.HttpOpenListener;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import javax.net.ssl.SSLEngine;
import org.jspecify.annotations.Nullable;
import org.xnio.IoUtils;
import org.xnio.OptionMap;
import org.xnio.StreamConnection;

/** Takes a new client from its socket to its protocol. It runs on the client's I/O thread. */
public final class Listener {
    static final OptionMap UNDERTOW_OPTIONS = OptionMap.builder()
            .set(UndertowOptions.ALLOW_UNESCAPED_CHARACTERS_IN_URL, true)
            .set(UndertowOptions.ALWAYS_SET_KEEP_ALIVE, false)
            // The core bounds bodies, and the size of a head bounds its parameters.
            .set(UndertowOptions.MAX_ENTITY_SIZE, -1L)
            .set(UndertowOptions.MAX_PARAMETERS, Integer.MAX_VALUE)
            .getMap();

    private static final List<String> ALPN = List.of("h2", "http/1.1");

    final Gateway gateway;
    final Config.Clients limits;
    final Consumer<ClientExchange> dispatcher;
    private final Map<Loop, HttpOpenListener> connectors = new ConcurrentHashMap<>();

    /** @param dispatcher takes each new exchange on its I/O thread, and must not block */
    public Listener(Gateway gateway, Consumer<ClientExchange> dispatcher) {
        this.gateway = gateway;
        this.limits = gateway.config().clients();
        this.dispatcher = dispatcher;
    }

    public void accepted(headgate.core.gateway.Listener port, StreamConnection socket, Loop loop) {
        ClientConnection connection = port.accept(socket.getPeerAddress(InetSocketAddress.class));
        if (connection == null) {
            IoUtils.safeClose(socket);
            return;
        }
        socket.setCloseListener(_ -> connection.close());
        long headDeadline = System.nanoTime() + limits.headTimeout().toNanos();
        Runnable serve = () -> serve(socket, connection, port.tls(), loop, headDeadline);
        ProxyHeader header = connection.takeProxyHeader();
        if (header == null) {
            serve.run();
        } else {
            new ProxyHeaderReader(socket, loop, header, headDeadline, serve).start();
        }
    }

    private void serve(
            StreamConnection socket,
            ClientConnection connection,
            @Nullable ServerTls tls,
            Loop loop,
            long headDeadline) {
        if (tls == null) {
            Link link = new Link(loop, socket, socket);
            new Http1Connection(new Client(link, connection), this, headDeadline).start();
            link.inlet.start();
            return;
        }
        SSLEngine engine = tls.newEngine();
        engine.setHandshakeApplicationProtocolSelector((_, offered) ->
                ALPN.stream().filter(offered::contains).findFirst().orElse(""));
        Link link = new Link(loop, socket, Tls.over(socket, engine, loop));
        link.ownedBy(now -> {
            if (now - headDeadline >= 0) {
                link.close();
            }
        });
        link.inlet.listen(() -> negotiated(new Client(link, connection), engine, headDeadline));
        link.inlet.start();
    }

    HttpOpenListener http1(Loop loop) {
        return connectors.computeIfAbsent(loop, Http1Connection::connector);
    }

    /** The handshake is over when the first bytes come through it. */
    private void negotiated(Client client, SSLEngine engine, long headDeadline) {
        if (client.link().inlet.quiet()) {
            return;
        }
        if ("h2".equals(engine.getApplicationProtocol())) {
            new Http2Connection(client, this, headDeadline).start(0);
        } else {
            new Http1Connection(client, this, headDeadline).start();
        }
    }
}
