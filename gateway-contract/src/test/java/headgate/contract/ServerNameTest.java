package headgate.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import headgate.contract.harness.Authority;
import headgate.contract.harness.Waiting;
import headgate.core.config.PoolConfig;
import headgate.core.tls.ClientTls;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.cert.CertificateException;
import java.util.List;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.GeneralName;
import org.bouncycastle.asn1.x509.GeneralNames;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The names of https servers. No engine takes part, since no resolver here knows such names. */
class ServerNameTest {
    private static final Authority OWN = new Authority("Own CA");

    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource({
        "shop, shop, shop",
        "shop.test., shop.test, shop.test",
        "shop_web, Shop_Web, shop_web",
        "shop_web.example.test, *.example.test, shop_web.example.test"
    })
    void nameIsSentAndVerified(String host, String certified, String sent) throws Exception {
        assertThat(handshake(OWN, host, certified)).containsExactly(sent);
    }

    @ParameterizedTest
    @CsvSource({"shop, other", "shop_web, shop_api", "shop_web, *", "a.shop_web.example.test, *.example.test"})
    void anotherNameIsRefused(String host, String certified) {
        assertThatThrownBy(() -> handshake(OWN, host, certified)).hasCauseInstanceOf(CertificateException.class);
    }

    @ParameterizedTest
    @CsvSource({"shop", "shop_web"})
    void anotherAuthorityIsRefused(String host) {
        assertThatThrownBy(() -> handshake(new Authority("Other CA"), host, host))
                .hasCauseInstanceOf(CertificateException.class);
    }

    /** Returns the names that are set for SNI. */
    private List<String> handshake(Authority issuer, String host, String certified) throws Exception {
        Path trusted = Files.writeString(folder.resolve("ca.pem"), OWN.pem());
        // The builder's own method for a name takes no underscore or star.
        byte[] names = new GeneralNames(new GeneralName(GeneralName.dNSName, certified)).getEncoded();
        String extension = Extension.subjectAlternativeName.getId();
        var secure = issuer.server(
                issuer.issue("server", builder -> builder.addExtensionOctetString(extension, false, names)), false);
        try (ServerSocket listener = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
                Socket tcp = new Socket(listener.getInetAddress(), listener.getLocalPort());
                Socket accepted = listener.accept()) {
            Waiting.spawn(() -> {
                try {
                    secure.apply(accepted).getInputStream().read();
                } catch (IOException _) {
                    // The client's side says how it went.
                }
            });
            SSLSocket tls = (SSLSocket)
                    ClientTls.read(new PoolConfig.Tls(trusted, null, null)).wrap(tcp, host, false);
            SSLParameters parameters = tls.getSSLParameters();
            List<String> sent = parameters.getServerNames().stream()
                    .map(name -> new String(name.getEncoded(), StandardCharsets.US_ASCII))
                    .toList();
            // This server is the JDK's, which fails a handshake whose SNI has an underscore.
            parameters.setServerNames(List.of());
            tls.setSSLParameters(parameters);
            tls.startHandshake();
            return sent;
        }
    }
}
