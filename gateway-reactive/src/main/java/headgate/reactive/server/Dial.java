package headgate.reactive.server;

import headgate.core.upstream.Endpoint;
import headgate.reactive.io.Loop;
import io.netty.channel.socket.DuplexChannel;
import io.netty.handler.ssl.SslHandler;
import java.net.BindException;
import java.util.function.Consumer;
import javax.net.ssl.SSLEngine;
import org.jspecify.annotations.Nullable;

/** Connects a new socket to a server, with its TLS handshake. */
final class Dial {
    private static final String NO_LOCAL_ADDRESS = "error(-99)";

    private Dial() {}

    /** Puts TLS first in the pipeline if the server needs it. {@code ended} gets null once the socket is ready. */
    static void start(Loop loop, DuplexChannel channel, Endpoint endpoint, Consumer<@Nullable Throwable> ended) {
        // A server that answers early and closes makes writes fail. Its answer can still be read.
        channel.config().setAutoClose(false).setConnectTimeoutMillis(0);
        SSLEngine engine = endpoint.newSslEngine();
        SslHandler tls = engine == null ? null : new SslHandler(engine);
        if (tls != null) {
            tls.setHandshakeTimeoutMillis(0);
            channel.pipeline().addFirst(tls);
        }
        loop.events.register(channel).addListener(registered -> {
            if (!registered.isSuccess()) {
                ended.accept(registered.cause());
                return;
            }
            channel.connect(loop.transport.addressOf(endpoint)).addListener(connected -> {
                if (tls != null && connected.isSuccess()) {
                    tls.handshakeFuture().addListener(shaken -> ended.accept(shaken.cause()));
                } else {
                    ended.accept(inJdkTerms(connected.cause()));
                }
            });
        });
    }

    /** The native transport has no exception class for a lack of local ports, and gives only the error's number. */
    private static @Nullable Throwable inJdkTerms(@Nullable Throwable cause) {
        boolean outOfPorts = cause != null && String.valueOf(cause.getMessage()).contains(NO_LOCAL_ADDRESS);
        return outOfPorts ? new BindException("no local port is free") : cause;
    }
}
