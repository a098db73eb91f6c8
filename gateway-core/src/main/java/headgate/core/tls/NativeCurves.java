package headgate.core.tls;

import java.security.NoSuchAlgorithmException;
import java.security.Provider;
import java.security.Security;
import java.security.interfaces.ECPrivateKey;
import java.util.Set;
import java.util.function.Predicate;
import org.conscrypt.Conscrypt;
import org.jspecify.annotations.Nullable;

/**
 * Gives the JDK's TLS BoringSSL's X25519 and ECDSA signing, which are 40% of a handshake's cost in Java. The protocol
 * stays the JDK's, because Netty's native engine ends both directions when a client closes one.
 */
@SuppressWarnings("serial") // It is never serialized.
final class NativeCurves extends Provider {
    static final String NAME = "HeadgateCurves";
    private static final Set<Integer> NIST_CURVE_BITS = Set.of(256, 384, 521);

    private interface Factory {
        Object create() throws NoSuchAlgorithmException;
    }

    private NativeCurves(Provider boring) {
        super(NAME, "1", "X25519 and ECDSA signing from Conscrypt");
        offer("KeyPairGenerator", "XDH", () -> new X25519.Generator(boring), _ -> true);
        offer("KeyAgreement", "XDH", () -> new X25519.Agreement(boring), X25519::isKey);
        for (String algorithm : Set.of("SHA256withECDSA", "SHA384withECDSA", "SHA512withECDSA")) {
            Service signer = boring.getService("Signature", algorithm);
            offer("Signature", algorithm, () -> signer.newInstance(null), NativeCurves::isSigningKey);
        }
    }

    /** Does nothing where the native library does not load. Safe to repeat. */
    static synchronized void install() {
        if (Security.getProvider(NAME) == null && Conscrypt.isAvailable()) {
            Security.insertProviderAt(new NativeCurves(Conscrypt.newProvider()), 1);
        }
    }

    /** The JDK signs on the same three curves. */
    private static boolean isSigningKey(Object key) {
        return key instanceof ECPrivateKey ec
                && NIST_CURVE_BITS.contains(ec.getParams().getOrder().bitLength());
    }

    /** A key that is not taken goes to the next provider. */
    private void offer(String type, String algorithm, Factory factory, Predicate<Object> takes) {
        putService(new Service(this, type, algorithm, NativeCurves.class.getName(), null, null) {
            @Override
            public Object newInstance(@Nullable Object unused) throws NoSuchAlgorithmException {
                return factory.create();
            }

            @Override
            public boolean supportsParameter(Object key) {
                return takes.test(key);
            }
        });
    }
}
