package headgate.loom.server;

import headgate.core.upstream.Endpoint;
import headgate.loom.io.Link;
import headgate.loom.io.Loop;
import headgate.loom.io.Tls;
import headgate.loom.io.UnixConnection;
import io.undertow.protocols.ssl.UndertowXnioSsl;
import java.io.IOException;
import java.nio.channels.ClosedChannelException;
import java.util.Objects;
import javax.net.ssl.SSLEngine;
import org.jspecify.annotations.Nullable;
import org.xnio.IoFuture;
import org.xnio.IoUtils;
import org.xnio.OptionMap;
import org.xnio.Options;
import org.xnio.StreamConnection;
import org.xnio.ssl.SslConnection;

/** Opens one connection to a server, with its TLS handshake. The I/O thread does the work. */
final class Dial {
    private static final OptionMap OPTIONS = OptionMap.create(Options.TCP_NODELAY, true, Options.KEEP_ALIVE, true);

    private final Loop loop;
    private final Endpoint endpoint;
    private final Runnable whenDone;
    private volatile @Nullable Link ready;
    private volatile @Nullable Throwable failure;
    private volatile boolean abandoned;

    // These two belong to the I/O thread.
    private @Nullable IoFuture<StreamConnection> connecting;
    private @Nullable Link opened;

    Dial(Loop loop, Endpoint endpoint, Runnable whenDone) {
        this.loop = loop;
        this.endpoint = endpoint;
        this.whenDone = whenDone;
        if (!loop.execute(this::connect)) {
            failure = new ClosedChannelException();
        }
    }

    /** The connection, once it is made. */
    @Nullable
    Link link() {
        return ready;
    }

    /** What ALPN chose, once the connection is made. */
    @Nullable
    String applicationProtocol() {
        return ready != null && ready.channel() instanceof SslConnection tls
                ? UndertowXnioSsl.getSslEngine(tls).getApplicationProtocol()
                : null;
    }

    @Nullable
    Throwable failure() {
        return failure;
    }

    void abandon() {
        abandoned = true;
        loop.execute(() -> {
            if (opened != null) {
                opened.close();
            } else if (connecting != null) {
                connecting.cancel();
            }
        });
    }

    private void connect() {
        if (abandoned) {
            // Where connecting is slow, as when local ports run short, the loop would otherwise never catch up.
            return;
        }
        if (endpoint.isUnix()) {
            try {
                connected(UnixConnection.open(loop, endpoint.address()));
            } catch (IOException e) {
                end(null, e);
            }
            return;
        }
        connecting = loop.thread().openStreamConnection(endpoint.address(), null, OPTIONS);
        connecting.addNotifier(
                new IoFuture.HandlingNotifier<StreamConnection, Dial>() {
                    @Override
                    public void handleDone(StreamConnection socket, Dial dial) {
                        connected(socket);
                    }

                    @Override
                    public void handleFailed(IOException cause, Dial dial) {
                        end(null, cause);
                    }
                },
                this);
    }

    private void connected(StreamConnection socket) {
        if (abandoned) {
            IoUtils.safeClose(socket);
            return;
        }
        SSLEngine engine = endpoint.newSslEngine();
        SslConnection tls = engine == null ? null : Tls.over(socket, engine, loop);
        Link link = new Link(loop, socket, tls == null ? socket : tls);
        opened = link;
        if (tls == null) {
            link.inlet.start();
            end(link, null);
            return;
        }
        tls.getHandshakeSetter().set(_ -> loop.execute(() -> end(link, null)));
        link.inlet.listen(() -> {
            if (link.inlet.ended()) {
                end(null, Tls.handshakeFailure(Objects.requireNonNull(engine)));
            }
        });
        try {
            tls.startHandshake();
            link.inlet.start();
        } catch (IOException e) {
            end(null, e);
        }
    }

    private void end(@Nullable Link link, @Nullable Throwable cause) {
        if (ready == null && failure == null) {
            ready = link;
            failure = cause;
            whenDone.run();
        }
    }
}
