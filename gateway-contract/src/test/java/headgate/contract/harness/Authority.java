package headgate.contract.harness;

import io.netty.pkitesting.CertificateBuilder;
import io.netty.pkitesting.X509Bundle;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.Socket;
import java.util.concurrent.Callable;
import java.util.function.UnaryOperator;
import javax.net.ssl.KeyManager;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.TrustManager;

/** A certificate authority made for one run, and TLS on both sides of a connection that trusts it alone. */
public final class Authority {
    private final X509Bundle root;
    private final TrustManager trust;

    public Authority(String name) {
        root = unchecked(() -> new CertificateBuilder()
                .subject("CN=" + name)
                .setIsCertificateAuthority(true)
                .buildSelfSigned());
        trust = root.toTrustManager();
    }

    public String pem() {
        return root.getCertificatePEM();
    }

    /** A certificate for 127.0.0.1 with this common name. */
    public X509Bundle issue(String name) {
        return issue(name, builder -> builder.addSanIpAddress("127.0.0.1"));
    }

    public X509Bundle issue(String name, UnaryOperator<CertificateBuilder> details) {
        return unchecked(() ->
                details.apply(new CertificateBuilder().subject("CN=" + name)).buildIssuedBy(root));
    }

    /** A client's context. Each is new, so it resumes no session. */
    public SSLContext trusting() {
        return context(null);
    }

    /** A client that offers these protocols by ALPN. */
    public UnaryOperator<Socket> client(String... protocols) {
        return tcp -> {
            SSLSocket tls = unchecked(() ->
                    (SSLSocket) trusting().getSocketFactory().createSocket(tcp, "127.0.0.1", tcp.getPort(), true));
            SSLParameters parameters = tls.getSSLParameters();
            parameters.setApplicationProtocols(protocols);
            parameters.setEndpointIdentificationAlgorithm("HTTPS");
            tls.setSSLParameters(parameters);
            return tls;
        };
    }

    public UnaryOperator<Socket> server(X509Bundle identity, boolean needsClientCertificate) {
        SSLContext context =
                context(unchecked(() -> identity.toKeyManagerFactory().getKeyManagers()));
        return tcp -> {
            try {
                SSLSocket tls = (SSLSocket) context.getSocketFactory().createSocket(tcp, null, true);
                tls.setNeedClientAuth(needsClientCertificate);
                return tls;
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        };
    }

    /** The subject of the certificate that the other side showed. */
    public static String peerOf(Wire wire) {
        return unchecked(() ->
                ((SSLSocket) wire.socket()).getSession().getPeerPrincipal().getName());
    }

    private SSLContext context(KeyManager[] keys) {
        return unchecked(() -> {
            SSLContext context = SSLContext.getInstance("TLS");
            context.init(keys, new TrustManager[] {trust}, null);
            return context;
        });
    }

    private static <T> T unchecked(Callable<T> work) {
        try {
            return work.call();
        } catch (Exception e) {
            throw new AssertionError(e);
        }
    }
}
