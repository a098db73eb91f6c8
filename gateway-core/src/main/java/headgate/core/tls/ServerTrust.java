package headgate.core.tls;

import java.net.Socket;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.util.Collection;
import java.util.List;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.X509ExtendedTrustManager;

/**
 * The JDK's checks of a server's certificate, and the check of a name with an underscore. Compose gives services such
 * names, and the JDK refuses to compare them.
 */
final class ServerTrust extends X509ExtendedTrustManager {
    private static final Integer DNS_NAME = 2;

    private final X509ExtendedTrustManager jdk;

    ServerTrust(X509ExtendedTrustManager jdk) {
        this.jdk = jdk;
    }

    /** False if the JDK must not be asked to check this name, since this class does. */
    static boolean jdkChecks(String host) {
        return !host.contains("_");
    }

    @Override
    public void checkServerTrusted(X509Certificate[] chain, String type, SSLEngine engine) throws CertificateException {
        jdk.checkServerTrusted(chain, type, engine);
        checkName(chain[0], engine.getPeerHost());
    }

    @Override
    public void checkServerTrusted(X509Certificate[] chain, String type, Socket socket) throws CertificateException {
        jdk.checkServerTrusted(chain, type, socket);
        checkName(chain[0], ((SSLSocket) socket).getHandshakeSession().getPeerHost());
    }

    /** RFC 9525, section 6.3: the whole name, or a wildcard for its first label. */
    private static void checkName(X509Certificate certificate, String host) throws CertificateException {
        if (jdkChecks(host)) {
            return;
        }
        String wildcard = host.replaceFirst("^[^.]+\\.", "*.");
        Collection<List<?>> names = certificate.getSubjectAlternativeNames();
        boolean named = names != null
                && names.stream()
                        .filter(name -> name.get(0).equals(DNS_NAME))
                        .map(name -> (String) name.get(1))
                        .anyMatch(name -> name.equalsIgnoreCase(host) || name.equalsIgnoreCase(wildcard));
        if (!named) {
            throw new CertificateException("No subject alternative DNS name matching " + host + " found.");
        }
    }

    @Override
    public X509Certificate[] getAcceptedIssuers() {
        return jdk.getAcceptedIssuers();
    }

    @Override
    public void checkServerTrusted(X509Certificate[] chain, String type) throws CertificateException {
        throw new CertificateException("There is no name to check");
    }

    @Override
    public void checkClientTrusted(X509Certificate[] chain, String type) throws CertificateException {
        throw new CertificateException("Only servers are checked");
    }

    @Override
    public void checkClientTrusted(X509Certificate[] chain, String type, Socket socket) throws CertificateException {
        checkClientTrusted(chain, type);
    }

    @Override
    public void checkClientTrusted(X509Certificate[] chain, String type, SSLEngine engine) throws CertificateException {
        checkClientTrusted(chain, type);
    }
}
