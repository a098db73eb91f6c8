package headgate.reactive.server;

import headgate.core.call.Failure;
import headgate.core.upstream.Endpoint;
import headgate.reactive.io.Loop;
import io.netty.channel.socket.SocketChannel;
import io.netty.handler.ssl.SslHandler;
import java.util.function.Consumer;
import javax.net.ssl.SSLEngine;
import org.jspecify.annotations.Nullable;

/** Connects a new socket to a server, with its TLS handshake. */
final class Dial {
    private Dial() {}

    /** Puts TLS first in the pipeline if the server needs it. {@code ended} gets null once the socket is ready. */
    static void start(Loop loop, SocketChannel channel, Endpoint endpoint, Consumer<@Nullable Failure> ended) {
        // A server that answers early and closes makes writes fail. Its answer can still be read.
        channel.config().setAutoClose(false).setConnectTimeoutMillis(0).setTcpNoDelay(true);
        SSLEngine engine = endpoint.newSslEngine();
        SslHandler tls = engine == null ? null : new SslHandler(engine);
        if (tls != null) {
            tls.setHandshakeTimeoutMillis(0);
            channel.pipeline().addFirst(tls);
        }
        loop.events.register(channel).addListener(registered -> {
            if (!registered.isSuccess()) {
                ended.accept(failureOf(registered.cause()));
                return;
            }
            channel.connect(endpoint.address()).addListener(connected -> {
                if (tls != null && connected.isSuccess()) {
                    tls.handshakeFuture().addListener(shaken -> ended.accept(failureOf(shaken.cause())));
                } else {
                    ended.accept(failureOf(connected.cause()));
                }
            });
        });
    }

    private static @Nullable Failure failureOf(@Nullable Throwable cause) {
        if (cause == null) {
            return null;
        }
        // Out of local ports. The native transport has no exception class for that.
        boolean ours = String.valueOf(cause.getMessage()).contains("assign requested address");
        return ours ? Failure.OUT_OF_SOCKETS : Failure.CONNECT_FAILED;
    }
}
