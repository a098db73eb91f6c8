package headgate.contract;

import static headgate.contract.harness.Http.get;
import static headgate.contract.harness.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import headgate.contract.harness.Authority;
import headgate.contract.harness.TlsContract;
import headgate.contract.harness.Wire;
import io.netty.pkitesting.X509Bundle;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import javax.net.ssl.SNIServerName;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.StandardConstants;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

/** Several certificates on one port. */
class CertificateChoiceTest extends TlsContract {
    @TestFactory
    Stream<DynamicTest> theNameThatIsAskedForChoosesTheCertificate() {
        server.answerWith("served");
        start("tls: [%s, %s, %s]"
                .formatted(issue("first", "first.test"), issue("wild", "*.shop.test"), issue("api", "api.shop.test")));
        return each(
                row -> {
                    String[] nameAndSubject = row.split(" gets ", 2);
                    for (String version : List.of("TLSv1.3", "TLSv1.2")) {
                        Wire client = ask(nameAndSubject[0], tls -> tls.setProtocols(new String[] {version}));
                        assertThat(Authority.peerOf(client)).isEqualTo("CN=" + nameAndSubject[1]);
                        client.fetch(get("/")).assertOk("served");
                    }
                },
                "API.shop.test gets api",
                "www.shop.test gets wild",
                "my_gateway.shop.test gets wild",
                "a.b.shop.test gets first",
                "shop.test gets first",
                " gets first");
    }

    @Test
    void aHelloInSeveralRecordsIsReadWhole() {
        start("tls: [" + issue("first", "first.test") + ", " + issue("blog", "blog.test") + "]");
        String[] longOffer = Stream.concat(
                        Stream.generate(() -> "x".repeat(250)).limit(70), Stream.of("http/1.1"))
                .toArray(String[]::new);

        assertThat(Authority.peerOf(ask("blog.test", tls -> tls.setApplicationProtocols(longOffer))))
                .isEqualTo("CN=blog");
    }

    @Test
    void aClientWithoutEcGetsTheRsaCertificateOfTheSameName() {
        X509Bundle rsa = AUTHORITY.issue(
                "rsa", builder -> builder.rsa2048().addSanDnsName("blog.test").addSanIpAddress("127.0.0.1"));
        start("tls: [" + issue("ec", "blog.test") + ", " + save("rsa", rsa) + "]");

        assertThat(Authority.peerOf(ask("blog.test", _ -> {}))).isEqualTo("CN=ec");
        assertThat(Authority.peerOf(ask("blog.test", tls -> {
                    tls.setProtocols(new String[] {"TLSv1.2"});
                    tls.setCipherSuites(new String[] {"TLS_ECDHE_RSA_WITH_AES_128_GCM_SHA256"});
                })))
                .isEqualTo("CN=rsa");
    }

    @Test
    void anyOfThemIsRenewedOnSaving() {
        start("tls: [" + issue("first", "first.test") + ", " + issue("blog", "blog.test") + "]");

        save("blog", bundle("renewed", "blog.test"));
        eventually(() -> {
            try (Wire client = ask("blog.test", _ -> {})) {
                assertThat(Authority.peerOf(client)).isEqualTo("CN=renewed");
            }
        });
    }

    /** Netty's builder takes no wildcard, so the subject alternative name is written in DER here. */
    private static X509Bundle bundle(String subject, String name) {
        String der = "" + (char) 0x30 + (char) (name.length() + 2) + (char) 0x82 + (char) name.length() + name;
        return AUTHORITY.issue(
                subject,
                builder ->
                        builder.addExtensionOctetString("2.5.29.17", false, der.getBytes(StandardCharsets.ISO_8859_1)));
    }

    private String issue(String subject, String name) {
        return save(subject, bundle(subject, name));
    }

    private String save(String file, X509Bundle identity) {
        replace(folder.resolve(file + ".key"), identity.getPrivateKeyPEM());
        replace(folder.resolve(file + ".crt"), identity.getCertificatePathPEM());
        return "{cert: " + file + ".crt, key: " + file + ".key}";
    }

    private Wire ask(String name, Consumer<SSLParameters> details) {
        return connect(tcp -> {
            SSLSocket tls = (SSLSocket) AUTHORITY.client().apply(tcp);
            SSLParameters parameters = tls.getSSLParameters();
            parameters.setEndpointIdentificationAlgorithm("");
            byte[] bytes = name.getBytes(StandardCharsets.US_ASCII);
            parameters.setServerNames(
                    name.isEmpty() ? List.of() : List.of(new SNIServerName(StandardConstants.SNI_HOST_NAME, bytes) {}));
            details.accept(parameters);
            tls.setSSLParameters(parameters);
            return tls;
        });
    }
}
