package headgate.core.tls;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyPairGenerator;
import java.security.KeyStore;
import java.security.PrivateKey;
import java.util.Arrays;
import java.util.Base64;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class IdentityTest {
    @TempDir
    Path folder;

    private String certificate;
    private PrivateKey key;

    private void generate(String algorithm) throws Exception {
        Path store = folder.resolve("store.p12");
        String keytool =
                Path.of(System.getProperty("java.home"), "bin", "keytool").toString();
        Process process = new ProcessBuilder(
                        keytool,
                        "-genkeypair",
                        "-keyalg",
                        algorithm,
                        "-dname",
                        "CN=test",
                        "-alias",
                        "a",
                        "-storepass",
                        "secret",
                        "-keystore",
                        store.toString())
                .redirectError(ProcessBuilder.Redirect.DISCARD)
                .start();
        assertThat(process.waitFor()).isZero();
        KeyStore keys = KeyStore.getInstance(store.toFile(), "secret".toCharArray());
        certificate = pem("CERTIFICATE", keys.getCertificate("a").getEncoded());
        key = (PrivateKey) keys.getKey("a", "secret".toCharArray());
    }

    private static String pem(String label, byte[] der) {
        return "-----BEGIN " + label + "-----\r\n" + Base64.getMimeEncoder().encodeToString(der) + "\r\n-----END "
                + label + "-----\r\n";
    }

    private Identity read(String text) throws Exception {
        Path file = Files.writeString(folder.resolve("both.pem"), text);
        return Identity.read(file, file);
    }

    /** A PKCS #8 key is a sequence of a version, an algorithm and an octet string that holds the traditional form. */
    private static byte[] traditional(byte[] der) {
        int algorithm = contentOf(der, 0) + 3;
        int octets = contentOf(der, algorithm) + der[algorithm + 1];
        return Arrays.copyOfRange(der, contentOf(der, octets), der.length);
    }

    private static int contentOf(byte[] der, int element) {
        return element + 2 + (der[element + 1] < 0 ? der[element + 1] & 0x7f : 0);
    }

    @ParameterizedTest
    @ValueSource(strings = {"RSA", "EC"})
    void readsBothKeyFormatsFromOneFileWithWindowsLineEnds(String algorithm) throws Exception {
        generate(algorithm);
        assertThat(read("\ufeffa note\r\n" + pem("PRIVATE KEY", key.getEncoded()) + certificate)
                        .key())
                .isEqualTo(key);
        assertThat(read(certificate + pem(algorithm + " PRIVATE KEY", traditional(key.getEncoded())))
                        .key())
                .isEqualTo(key);
    }

    @Test
    void saysWhatIsWrong() throws Exception {
        generate("EC");
        byte[] other = KeyPairGenerator.getInstance("EC")
                .generateKeyPair()
                .getPrivate()
                .getEncoded();
        String whole = pem("PRIVATE KEY", key.getEncoded()) + certificate;
        assertThatThrownBy(() -> read(certificate + pem("PRIVATE KEY", other))).hasMessageContaining("does not belong");
        assertThatThrownBy(() -> read(certificate + pem("ENCRYPTED PRIVATE KEY", other)))
                .hasMessageContaining("passphrase");
        assertThatThrownBy(() -> read(certificate)).hasMessageContaining("BEGIN PRIVATE KEY");
        assertThatThrownBy(() -> read(whole + certificate.substring(0, 99))).hasMessageContaining("ends within");
        assertThatThrownBy(() -> Identity.read(folder.resolve("none"), folder)).hasMessageContaining("no such file");
    }
}
