package headgate.loom.io;

import io.undertow.protocols.ssl.UndertowXnioSsl;
import java.security.GeneralSecurityException;
import javax.net.ssl.KeyManager;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLException;
import javax.net.ssl.TrustManager;
import org.xnio.OptionMap;
import org.xnio.StreamConnection;
import org.xnio.ssl.SslConnection;

/** Puts Undertow's TLS on a socket, with an SSLEngine that the core has set up. */
public final class Tls {
    private static final SSLContext PLACEHOLDER = placeholder();

    private Tls() {}

    public static SslConnection over(StreamConnection socket, SSLEngine engine, Loop loop) {
        UndertowXnioSsl tls =
                new UndertowXnioSsl(socket.getWorker().getXnio(), OptionMap.EMPTY, loop.buffers, PLACEHOLDER);
        SslConnection connection = tls.wrapExistingConnection(socket, OptionMap.EMPTY, engine.getUseClientMode());
        UndertowXnioSsl.getSslConduit(connection).setSslEngine(engine);
        return connection;
    }

    /**
     * Undertow closes a connection whose handshake fails, and drops the cause. The engine repeats it if asked to go on.
     */
    public static SSLException handshakeFailure(SSLEngine closed) {
        try {
            closed.beginHandshake();
            return new SSLException("The server closed the connection");
        } catch (SSLException refusal) {
            return refusal.getCause() instanceof SSLException cause ? cause : refusal;
        }
    }

    /** Undertow insists on making an engine of its own, which is replaced before its first use. */
    private static SSLContext placeholder() {
        try {
            SSLContext context = SSLContext.getInstance("TLS");
            context.init(new KeyManager[0], new TrustManager[0], null);
            return context;
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("This JDK has no TLS", e);
        }
    }
}
