package headgate.core.tls;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.math.BigInteger;
import java.security.GeneralSecurityException;
import java.security.InvalidKeyException;
import java.security.KeyFactory;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.PublicKey;
import java.security.Signature;
import java.security.spec.NamedParameterSpec;
import java.security.spec.XECPublicKeySpec;
import javax.crypto.KeyAgreement;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The native code gives the JDK's results, and leaves to the JDK what it lacks. */
class NativeCurvesTest {
    private static final String JDK = "SunEC";

    @BeforeAll
    static void install() {
        NativeCurves.install();
    }

    private static byte[] secret(KeyAgreement agreement, KeyPair own, PublicKey peers) throws InvalidKeyException {
        agreement.init(own.getPrivate());
        agreement.doPhase(peers, true);
        return agreement.generateSecret();
    }

    @ParameterizedTest
    @CsvSource({"X25519, " + NativeCurves.NAME, "X448, " + JDK})
    void bothSidesAgreeOnASecret(String curve, String provider) throws GeneralSecurityException {
        KeyPairGenerator generator = KeyPairGenerator.getInstance("XDH");
        generator.initialize(new NamedParameterSpec(curve));
        KeyPair ours = generator.generateKeyPair();
        KeyPair theirs = KeyPairGenerator.getInstance(curve, JDK).generateKeyPair();
        KeyAgreement agreement = KeyAgreement.getInstance("XDH");

        assertThat(secret(agreement, ours, theirs.getPublic()))
                .isEqualTo(secret(KeyAgreement.getInstance("XDH", JDK), theirs, ours.getPublic()));
        assertThat(generator.getProvider().getName()).isEqualTo(provider);
        assertThat(agreement.getProvider().getName()).isEqualTo(provider);
    }

    /** RFC 8446, section 7.4.2. */
    @Test
    void aPointOfSmallOrderIsRefused() throws GeneralSecurityException {
        KeyPair ours = KeyPairGenerator.getInstance("XDH").generateKeyPair();
        PublicKey weak = KeyFactory.getInstance("XDH")
                .generatePublic(new XECPublicKeySpec(NamedParameterSpec.X25519, BigInteger.ONE));

        assertThatThrownBy(() -> secret(KeyAgreement.getInstance("XDH"), ours, weak))
                .isInstanceOf(InvalidKeyException.class);
    }

    @ParameterizedTest
    @CsvSource({"256, SHA256withECDSA", "384, SHA384withECDSA", "521, SHA512withECDSA"})
    void theJdkVerifiesASignature(int bits, String algorithm) throws GeneralSecurityException {
        KeyPairGenerator generator = KeyPairGenerator.getInstance("EC");
        generator.initialize(bits);
        KeyPair pair = generator.generateKeyPair();
        Signature signer = Signature.getInstance(algorithm);
        signer.initSign(pair.getPrivate());
        signer.update((byte) 7);
        Signature verifier = Signature.getInstance(algorithm);
        verifier.initVerify(pair.getPublic());
        verifier.update((byte) 7);

        assertThat(verifier.verify(signer.sign())).isTrue();
        assertThat(signer.getProvider().getName()).isEqualTo(NativeCurves.NAME);
        assertThat(verifier.getProvider().getName()).isEqualTo(JDK);
    }
}
