package headgate.core.tls;

import headgate.core.config.ConfigException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.Signature;
import java.security.cert.X509Certificate;
import java.util.List;

/** A certificate chain with its key. */
public record Identity(List<X509Certificate> chain, PrivateKey key) {
    /** Also checks that the two belong together, since a renewal writes one file before the other. */
    public static Identity read(Path certFile, Path keyFile) throws ConfigException {
        List<X509Certificate> chain = PemFiles.certificates(certFile);
        PublicKey certified = chain.getFirst().getPublicKey();
        PrivateKey key = PemFiles.privateKey(keyFile, certified);
        if (!arePair(certified, key)) {
            throw new ConfigException(keyFile + ": the key does not belong to the first certificate in " + certFile);
        }
        return new Identity(chain, key);
    }

    private static boolean arePair(PublicKey certified, PrivateKey key) {
        String algorithm = switch (key.getAlgorithm()) {
            case "RSA" -> "SHA256withRSA";
            case "EC" -> "SHA256withECDSA";
            default -> key.getAlgorithm();
        };
        try {
            Signature signature = Signature.getInstance(algorithm);
            signature.initSign(key);
            byte[] signed = signature.sign();
            signature.initVerify(certified);
            return signature.verify(signed);
        } catch (GeneralSecurityException _) {
            return false;
        }
    }

    /** Leaves the key out. */
    @Override
    public String toString() {
        return chain.getFirst().getSubjectX500Principal().getName();
    }
}
