package headgate.perf.rig;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.X509Certificate;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;

/** A self-signed ECDSA P-256 certificate for 127.0.0.1, as PEM files in a lab's folder. */
public record Certificate(Path certFile, Path keyFile, X509Certificate x509) {
    /** The store and the key live only as long as the run, in its private folder. */
    private static final String PASSWORD = "headgate";

    public static Certificate create(Lab lab) throws IOException, InterruptedException {
        Path store = Files.createTempDirectory(lab.folder(), "tls").resolve("store.p12");
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "keytool").toString(), "-keystore", store.toString()));
        command.addAll(List.of(("-genkeypair -alias proxy -keyalg EC -groupname secp256r1 -dname CN=127.0.0.1"
                        + " -ext san=ip:127.0.0.1 -storepass " + PASSWORD)
                .split(" ")));
        String output = lab.start("keytool", command, Map.of()).awaitOutput();
        if (!Files.exists(store)) {
            throw new IOException("keytool made no certificate: " + output);
        }
        try {
            KeyStore keys = KeyStore.getInstance(store.toFile(), PASSWORD.toCharArray());
            X509Certificate x509 = (X509Certificate) keys.getCertificate("proxy");
            return new Certificate(
                    pem(store.resolveSibling("cert.pem"), "CERTIFICATE", x509.getEncoded()),
                    pem(
                            store.resolveSibling("key.pem"),
                            "PRIVATE KEY",
                            keys.getKey("proxy", PASSWORD.toCharArray()).getEncoded()),
                    x509);
        } catch (GeneralSecurityException e) {
            throw new IOException("keytool's certificate cannot be read: " + e.getMessage(), e);
        }
    }

    private static Path pem(Path file, String kind, byte[] bytes) throws IOException {
        String text = Base64.getMimeEncoder(64, new byte[] {'\n'}).encodeToString(bytes);
        return Files.writeString(file, "-----BEGIN %s-----\n%s\n-----END %s-----\n".formatted(kind, text, kind));
    }
}
