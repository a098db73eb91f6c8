package headgate.core.tls;

import headgate.core.config.ConfigException;
import headgate.core.config.PoolConfig;
import headgate.core.config.ServerUrl;
import java.io.IOException;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.X509Certificate;
import java.util.List;
import java.util.Objects;
import javax.net.ssl.KeyManager;
import javax.net.ssl.SNIServerName;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.StandardConstants;
import javax.net.ssl.TrustManager;
import javax.net.ssl.TrustManagerFactory;
import javax.net.ssl.X509ExtendedTrustManager;
import org.jspecify.annotations.Nullable;

/** TLS towards a pool's servers. Their certificates and names are always verified. */
public final class ClientTls {
    /** Empty for the system's authorities. */
    private final List<X509Certificate> authorities;

    private final @Nullable Identity identity;
    private final SSLContext context;

    private ClientTls(List<X509Certificate> authorities, @Nullable Identity identity) throws ConfigException {
        this.authorities = authorities;
        this.identity = identity;
        try {
            context = SSLContext.getInstance("TLS");
            context.init(
                    identity == null ? null : new KeyManager[] {new IdentityKeys(List.of(identity))}, trust(), null);
        } catch (GeneralSecurityException | IOException e) {
            throw new ConfigException("TLS to servers cannot be set up: " + e.getMessage());
        }
    }

    public static ClientTls read(PoolConfig.@Nullable Tls files) throws ConfigException {
        if (files == null) {
            return new ClientTls(List.of(), null);
        }
        return new ClientTls(
                files.ca() == null ? List.of() : PemFiles.certificates(files.ca()),
                files.cert() == null || files.key() == null ? null : Identity.read(files.cert(), files.key()));
    }

    /** True if connections made with the other are as good as ones made with this. */
    public boolean hasSameMaterial(ClientTls other) {
        return authorities.equals(other.authorities) && Objects.equals(identity, other.identity);
    }

    public SSLEngine newEngine(String host, int port, boolean http2) {
        SSLEngine engine = context.createSSLEngine(withoutRootDot(host), port);
        engine.setUseClientMode(true);
        engine.setSSLParameters(verifying(engine.getSSLParameters(), host, http2));
        return engine;
    }

    public Socket wrap(Socket connected, String host, boolean http2) throws IOException {
        SSLSocket socket = (SSLSocket)
                context.getSocketFactory().createSocket(connected, withoutRootDot(host), connected.getPort(), true);
        socket.setSSLParameters(verifying(socket.getSSLParameters(), host, http2));
        return socket;
    }

    private static SSLParameters verifying(SSLParameters parameters, String host, boolean http2) {
        if (http2) {
            // A server without h2 then names what it has, where it would otherwise fail the handshake.
            parameters.setApplicationProtocols(new String[] {"h2", "http/1.1"});
        }
        if (ServerTrust.jdkChecks(host)) {
            parameters.setEndpointIdentificationAlgorithm("HTTPS");
        }
        if (ServerUrl.isName(host)) {
            // The JDK sends no name that lacks a dot, and its SNIHostName takes none with an underscore.
            byte[] name = withoutRootDot(host).getBytes(StandardCharsets.US_ASCII);
            parameters.setServerNames(List.of(new SNIServerName(StandardConstants.SNI_HOST_NAME, name) {}));
        }
        parameters.setProtocols(ServerTls.PROTOCOLS.toArray(String[]::new));
        return parameters;
    }

    private static String withoutRootDot(String host) {
        return host.endsWith(".") ? host.substring(0, host.length() - 1) : host;
    }

    private TrustManager[] trust() throws GeneralSecurityException, IOException {
        TrustManagerFactory factory = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
        factory.init(authorities.isEmpty() ? null : authorityStore());
        return new TrustManager[] {new ServerTrust((X509ExtendedTrustManager) factory.getTrustManagers()[0])};
    }

    private KeyStore authorityStore() throws GeneralSecurityException, IOException {
        KeyStore store = KeyStore.getInstance(KeyStore.getDefaultType());
        store.load(null, null);
        for (X509Certificate authority : authorities) {
            store.setCertificateEntry(Integer.toString(store.size()), authority);
        }
        return store;
    }
}
