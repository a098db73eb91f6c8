package headgate.loom;

import headgate.core.call.ClientConnection;
import headgate.core.config.Config;
import headgate.core.gateway.Gateway;
import headgate.core.tls.ServerTls;
import io.undertow.server.protocol.http.HttpOpenListener;
import java.net.InetSocketAddress;
import java.util.List;
import javax.net.ssl.SSLEngine;
import org.jspecify.annotations.Nullable;
import org.xnio.IoUtils;
import org.xnio.StreamConnection;

/** Takes a new client from its socket to its protocol. It runs on the client's I/O thread. */
final class Listener {
    private static final List<String> ALPN = List.of("h2", "http/1.1");

    final Calls calls;
    final Config.Clients limits;
    final BufferPool frames = new BufferPool(Http2Connection.BUFFER_SIZE);
    final HttpOpenListener http1 = HeadParser.connector(frames);

    private final Gateway gateway;
    private final @Nullable ServerTls tls;

    Listener(Gateway gateway, Calls calls) {
        this.gateway = gateway;
        this.calls = calls;
        this.limits = gateway.config().clients();
        this.tls = gateway.tls();
    }

    void accepted(StreamConnection socket, Loop loop) {
        ClientConnection client = gateway.accept(socket.getPeerAddress(InetSocketAddress.class));
        if (client == null) {
            IoUtils.safeClose(socket);
            return;
        }
        socket.setCloseListener(_ -> client.close());
        long headDeadline = System.nanoTime() + limits.headTimeout().toNanos();
        if (tls == null) {
            new Http1Connection(new Link(loop, socket, socket), client, this, headDeadline).start();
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
        link.inlet.listen(() -> negotiated(link, engine, client, headDeadline));
    }

    /** The handshake is over when the first bytes come through it. */
    private void negotiated(Link link, SSLEngine engine, ClientConnection client, long headDeadline) {
        if (link.inlet.quiet()) {
            return;
        }
        link.inlet.listen(() -> {});
        if (link.inlet.peek() == null) {
            link.close();
        } else if ("h2".equals(engine.getApplicationProtocol())) {
            new Http2Connection(link, client, this, headDeadline).start();
        } else {
            new Http1Connection(link, client, this, headDeadline).start();
        }
    }
}
