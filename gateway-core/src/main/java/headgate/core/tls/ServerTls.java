package headgate.core.tls;

import java.security.GeneralSecurityException;
import java.util.List;
import javax.net.ssl.KeyManager;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.TrustManager;

/** TLS towards clients. The context lasts as long as the port; a reload replaces the certificates inside it. */
public final class ServerTls {
    public static final List<String> PROTOCOLS = List.of("TLSv1.3", "TLSv1.2");

    static {
        // Each TLS 1.2 renegotiation would cost a handshake that no limit counts. The JDK has no narrower switch.
        System.setProperty("jdk.tls.rejectClientInitiatedRenegotiation", "true");
        // The JDK fails a handshake whose server name has an underscore. NameReadingEngine reads names in its place.
        System.setProperty("jdk.tls.server.disableExtensions", "server_name");
    }

    private final IdentityKeys keys;
    private final SSLContext context;

    public ServerTls(List<Identity> identities) {
        NativeCurves.install();
        keys = new IdentityKeys(identities);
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

    /** The engine for one client. Only one from here chooses its certificate by the name that is asked for. */
    public SSLEngine newEngine() {
        SSLEngine engine = context.createSSLEngine();
        engine.setUseClientMode(false);
        engine.setEnabledProtocols(PROTOCOLS.toArray(String[]::new));
        return keys.current().size() == 1 ? engine : new NameReadingEngine(engine, name -> keys.asked(engine, name));
    }

    /** Gives new connections these identities. Returns false if they already get them. */
    public boolean present(List<Identity> identities) {
        if (identities.equals(keys.current())) {
            return false;
        }
        keys.replace(identities);
        return true;
    }
}
