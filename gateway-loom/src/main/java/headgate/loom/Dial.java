package headgate.loom;

import headgate.core.call.Failure;
import headgate.core.upstream.Endpoint;
import java.io.IOException;
import java.net.BindException;
import java.util.concurrent.locks.LockSupport;
import javax.net.ssl.SSLEngine;
import org.jspecify.annotations.Nullable;
import org.xnio.IoFuture;
import org.xnio.IoUtils;
import org.xnio.OptionMap;
import org.xnio.Options;
import org.xnio.StreamConnection;
import org.xnio.ssl.SslConnection;

/** Opens one connection to a server. The I/O thread does the work while the call's thread waits. */
final class Dial {
    private static final OptionMap OPTIONS = OptionMap.create(Options.TCP_NODELAY, true, Options.KEEP_ALIVE, true);

    private final Loop loop;
    private final Endpoint endpoint;
    private final Thread caller = Thread.currentThread();

    private volatile @Nullable ServerConnection ready;
    private volatile @Nullable Failure failure;
    private volatile boolean abandoned;

    // These two belong to the I/O thread.
    private @Nullable IoFuture<StreamConnection> connecting;
    private @Nullable Link link;

    Dial(Loop loop, Endpoint endpoint) {
        this.loop = loop;
        this.endpoint = endpoint;
    }

    ServerConnection await(long timeoutNanos, Exchange client) throws Cut {
        if (!loop.execute(this::connect)) {
            throw new Cut(Failure.CLIENT_GONE);
        }
        long deadline = System.nanoTime() + timeoutNanos;
        while (true) {
            ServerConnection connection = ready;
            if (connection != null) {
                return connection;
            }
            long left = deadline - System.nanoTime();
            Failure failed = client.gone() ? Failure.CLIENT_GONE : failure;
            if (failed != null || left <= 0) {
                abandoned = true;
                loop.execute(this::abandon);
                throw new Cut(failed == null ? Failure.CONNECT_TIMEOUT : failed);
            }
            LockSupport.parkNanos(this, left);
        }
    }

    private void connect() {
        if (abandoned) {
            // Where connecting is slow, as when local ports run short, the loop would otherwise never catch up.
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
                        fail(isOurShortage(cause) ? Failure.OUT_OF_SOCKETS : Failure.CONNECT_FAILED);
                    }
                },
                this);
    }

    /** The JDK has a type for a lack of local ports, but only a message for a lack of descriptors. */
    private static boolean isOurShortage(IOException cause) {
        return cause instanceof BindException
                || String.valueOf(cause.getMessage()).contains("Too many open files");
    }

    private void connected(StreamConnection socket) {
        if (abandoned) {
            IoUtils.safeClose(socket);
            return;
        }
        SSLEngine engine = endpoint.newSslEngine();
        SslConnection tls = engine == null ? null : Tls.over(socket, engine, loop);
        Link opened = new Link(loop, socket, tls == null ? socket : tls);
        link = opened;
        if (tls == null) {
            succeed(opened);
            return;
        }
        tls.getHandshakeSetter().set(_ -> loop.execute(() -> succeed(opened)));
        try {
            tls.startHandshake();
        } catch (IOException e) {
            fail(Failure.CONNECT_FAILED);
            return;
        }
        opened.inlet.listen(() -> {
            if (opened.inlet.ended()) {
                fail(Failure.CONNECT_FAILED);
            }
        });
    }

    private void succeed(Link opened) {
        if (ready == null && failure == null) {
            ServerConnection connection = new ServerConnection(opened, endpoint);
            opened.inlet.listen(connection::dropIfSpoilt);
            ready = connection;
            LockSupport.unpark(caller);
        }
    }

    private void fail(Failure why) {
        failure = why;
        LockSupport.unpark(caller);
    }

    private void abandon() {
        if (link != null) {
            link.close();
        } else if (connecting != null) {
            connecting.cancel();
        }
    }
}
