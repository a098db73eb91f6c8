package headgate.contract.harness;

import io.netty.pkitesting.X509Bundle;
import java.util.stream.Stream;

/** Tests of a gateway whose proxy port speaks TLS. */
public abstract class TlsContract extends Contract {
    protected static final Authority AUTHORITY = new Authority("Contract CA");
    protected static final String TLS = "tls: {cert: gateway.crt, key: gateway.key}";

    protected void startWithTls(String... settings) {
        install(AUTHORITY.issue("first"));
        start(Stream.concat(Stream.of(TLS), Stream.of(settings)).toArray(String[]::new));
    }

    protected void install(X509Bundle identity) {
        replace(folder.resolve("gateway.key"), identity.getPrivateKeyPEM());
        replace(folder.resolve("gateway.crt"), identity.getCertificatePathPEM());
    }

    protected Wire connectWithTls() {
        return connect(AUTHORITY.client("http/1.1"));
    }

    protected Http2Client connectWithHttp2() {
        return new Http2Client(connect(AUTHORITY.client("h2")));
    }
}
