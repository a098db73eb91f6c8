package headgate.core.tls;

import java.security.GeneralSecurityException;
import java.util.List;
import javax.net.ssl.KeyManager;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.TrustManager;

/** TLS towards clients. The context lasts as long as the port; a reload replaces the certificate inside it. */
public final class ServerTls {
    public static final List<String> PROTOCOLS = List.of("TLSv1.3", "TLSv1.2");

    static {
        // Each TLS 1.2 renegotiation would cost a handshake that no limit counts. The JDK has no narrower switch.
        System.setProperty("jdk.tls.rejectClientInitiatedRenegotiation", "true");
    }

    private final IdentityKeys keys;
    private final SSLContext context;

    public ServerTls(Identity identity) {
        keys = new IdentityKeys(identity);
        try {
            context = SSLContext.getInstance("TLS");
            // Clients are not asked for certificates, so the system's trust store need not be read.
            context.init(new KeyManager[] {keys}, new TrustManager[0], null);
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("This JDK has no TLS", e);
        }
    }

    public SSLContext context() {
        return context;
    }

    public SSLEngine newEngine() {
        SSLEngine engine = context.createSSLEngine();
        engine.setUseClientMode(false);
        engine.setEnabledProtocols(PROTOCOLS.toArray(String[]::new));
        return engine;
    }

    /** Gives new connections this identity. Returns false if they already get it. */
    public boolean present(Identity identity) {
        if (identity.equals(keys.current())) {
            return false;
        }
        keys.replace(identity);
        return true;
    }
}
