package headgate.core.tls;

import java.security.GeneralSecurityException;
import java.security.InvalidAlgorithmParameterException;
import java.security.InvalidKeyException;
import java.security.InvalidParameterException;
import java.security.Key;
import java.security.KeyFactory;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.KeyPairGeneratorSpi;
import java.security.NoSuchAlgorithmException;
import java.security.Provider;
import java.security.ProviderException;
import java.security.SecureRandom;
import java.security.interfaces.XECKey;
import java.security.spec.AlgorithmParameterSpec;
import java.security.spec.InvalidKeySpecException;
import java.security.spec.NamedParameterSpec;
import java.security.spec.PKCS8EncodedKeySpec;
import java.security.spec.X509EncodedKeySpec;
import javax.crypto.KeyAgreement;
import javax.crypto.KeyAgreementSpi;
import javax.crypto.SecretKey;
import javax.crypto.ShortBufferException;
import javax.crypto.spec.SecretKeySpec;
import org.jspecify.annotations.Nullable;

/** Conscrypt's X25519 on the JDK's keys. Neither takes the other's key objects, so they cross in encoded form. */
final class X25519 {
    private static final String ALGORITHM = "XDH";
    private static final int BITS = 255;

    private X25519() {}

    static boolean isKey(Object key) {
        return key instanceof XECKey xec && isCurve(xec.getParams());
    }

    private static boolean isCurve(AlgorithmParameterSpec curve) {
        return curve instanceof NamedParameterSpec named && named.getName().equalsIgnoreCase("X25519");
    }

    /** When it refuses a curve, the JDK tries its next provider. */
    static final class Generator extends KeyPairGeneratorSpi {
        private final KeyPairGenerator boring;
        private final KeyFactory jdkKeys = KeyFactory.getInstance(ALGORITHM);

        Generator(Provider provider) throws NoSuchAlgorithmException {
            boring = KeyPairGenerator.getInstance(ALGORITHM, provider);
        }

        @Override
        public void initialize(int bits, SecureRandom random) {
            if (bits != BITS) {
                throw new InvalidParameterException("Not the size of X25519");
            }
        }

        @Override
        public void initialize(AlgorithmParameterSpec curve, SecureRandom random)
                throws InvalidAlgorithmParameterException {
            if (!isCurve(curve)) {
                throw new InvalidAlgorithmParameterException("Not X25519");
            }
        }

        @Override
        public KeyPair generateKeyPair() {
            KeyPair pair = boring.generateKeyPair();
            try {
                return new KeyPair(
                        jdkKeys.generatePublic(
                                new X509EncodedKeySpec(pair.getPublic().getEncoded())),
                        jdkKeys.generatePrivate(
                                new PKCS8EncodedKeySpec(pair.getPrivate().getEncoded())));
            } catch (GeneralSecurityException e) {
                throw new ProviderException(e);
            }
        }
    }

    static final class Agreement extends KeyAgreementSpi {
        private final KeyAgreement boring;
        private final KeyFactory boringKeys;

        Agreement(Provider provider) throws NoSuchAlgorithmException {
            boring = KeyAgreement.getInstance(ALGORITHM, provider);
            boringKeys = KeyFactory.getInstance(ALGORITHM, provider);
        }

        @Override
        protected void engineInit(Key own, SecureRandom random) throws InvalidKeyException {
            try {
                boring.init(boringKeys.generatePrivate(new PKCS8EncodedKeySpec(own.getEncoded())));
            } catch (InvalidKeySpecException e) {
                throw new InvalidKeyException(e);
            }
        }

        @Override
        protected void engineInit(Key own, AlgorithmParameterSpec curve, SecureRandom random)
                throws InvalidKeyException {
            engineInit(own, random);
        }

        @Override
        protected @Nullable Key engineDoPhase(Key peers, boolean last) throws InvalidKeyException {
            try {
                return boring.doPhase(boringKeys.generatePublic(new X509EncodedKeySpec(peers.getEncoded())), last);
            } catch (InvalidKeySpecException e) {
                throw new InvalidKeyException(e);
            }
        }

        @Override
        protected byte[] engineGenerateSecret() {
            return boring.generateSecret();
        }

        @Override
        protected int engineGenerateSecret(byte[] into, int offset) throws ShortBufferException {
            return boring.generateSecret(into, offset);
        }

        @Override
        protected SecretKey engineGenerateSecret(String algorithm) {
            return new SecretKeySpec(boring.generateSecret(), algorithm);
        }
    }
}
