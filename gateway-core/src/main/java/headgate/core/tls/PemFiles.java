package headgate.core.tls;

import headgate.core.config.ConfigException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** Reads certificates and keys. One file may hold both. */
final class PemFiles {
    private static final int MAX_BYTES = 1024 * 1024;
    private static final Pattern BLOCK =
            Pattern.compile("-----BEGIN ([A-Z0-9 ]+)-----(.*?)-----END \\1-----", Pattern.DOTALL);

    private PemFiles() {}

    static List<X509Certificate> certificates(Path file) throws ConfigException {
        List<X509Certificate> certificates = new ArrayList<>();
        try {
            CertificateFactory factory = CertificateFactory.getInstance("X.509");
            for (MatchResult block : blocks(file, "CERTIFICATE")) {
                certificates.add((X509Certificate) factory.generateCertificate(new ByteArrayInputStream(bytes(block))));
            }
        } catch (CertificateException | IllegalArgumentException e) {
            throw new ConfigException(file + ": a certificate is damaged (" + e.getMessage() + ")");
        }
        return List.copyOf(certificates);
    }

    /** Reads a key of the same algorithm as the certificate's. */
    static PrivateKey privateKey(Path file, PublicKey certified) throws ConfigException {
        MatchResult block = blocks(file, "PRIVATE KEY").getFirst();
        if (block.group().contains("ENCRYPTED")) {
            throw new ConfigException(
                    file + ": the key has a passphrase; remove it with `openssl pkey -in KEY -out NEW`");
        }
        try {
            byte[] der = block.group(1).equals("PRIVATE KEY") ? bytes(block) : Pkcs8.wrap(bytes(block), certified);
            return KeyFactory.getInstance(certified.getAlgorithm()).generatePrivate(new PKCS8EncodedKeySpec(der));
        } catch (GeneralSecurityException | IllegalArgumentException _) {
            throw new ConfigException(file + ": the key is damaged, or is not the " + certified.getAlgorithm()
                    + " key of the certificate");
        }
    }

    private static List<MatchResult> blocks(Path file, String label) throws ConfigException {
        String text = read(file);
        List<MatchResult> all = BLOCK.matcher(text).results().toList();
        if (text.indexOf("-----BEGIN", all.isEmpty() ? 0 : all.getLast().end()) >= 0) {
            throw new ConfigException(file + ": the file ends within a PEM block");
        }
        List<MatchResult> wanted =
                all.stream().filter(block -> block.group(1).endsWith(label)).toList();
        if (wanted.isEmpty()) {
            throw new ConfigException(file + ": no \"-----BEGIN " + label + "-----\" block; the file must be PEM");
        }
        return wanted;
    }

    private static byte[] bytes(MatchResult block) {
        return Base64.getMimeDecoder().decode(block.group(2));
    }

    private static String read(Path file) throws ConfigException {
        try (InputStream in = Files.newInputStream(file)) {
            byte[] bytes = in.readNBytes(MAX_BYTES + 1);
            if (bytes.length > MAX_BYTES) {
                throw new ConfigException(file + ": a PEM file may be at most 1 MiB");
            }
            return new String(bytes, StandardCharsets.ISO_8859_1);
        } catch (NoSuchFileException _) {
            throw new ConfigException(file + ": no such file");
        } catch (IOException e) {
            throw new ConfigException(file + ": cannot be read (" + e + ")");
        }
    }
}
