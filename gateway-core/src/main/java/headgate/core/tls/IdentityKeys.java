package headgate.core.tls;

import java.net.Socket;
import java.security.Principal;
import java.security.PrivateKey;
import java.security.cert.X509Certificate;
import java.util.Arrays;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.X509ExtendedKeyManager;
import org.jspecify.annotations.Nullable;

/**
 * Offers one identity, which can be replaced. A handshake asks for the key and the chain separately, so each identity
 * has an alias of its own, and the one before stays known.
 */
final class IdentityKeys extends X509ExtendedKeyManager {
    private record Known(long version, Identity current, Identity previous) {
        String alias() {
            return Long.toString(version);
        }

        Identity named(String alias) {
            return alias.equals(alias()) ? current : previous;
        }
    }

    private volatile Known known;

    IdentityKeys(Identity identity) {
        known = new Known(0, identity, identity);
    }

    Identity current() {
        return known.current;
    }

    synchronized void replace(Identity identity) {
        known = new Known(known.version + 1, identity, known.current);
    }

    private @Nullable String aliasFor(String... keyTypes) {
        Known now = known;
        return Arrays.asList(keyTypes).contains(now.current.key().getAlgorithm()) ? now.alias() : null;
    }

    @Override
    public X509Certificate[] getCertificateChain(String alias) {
        return known.named(alias).chain().toArray(X509Certificate[]::new);
    }

    @Override
    public PrivateKey getPrivateKey(String alias) {
        return known.named(alias).key();
    }

    @Override
    public @Nullable String chooseEngineServerAlias(String keyType, Principal[] issuers, SSLEngine engine) {
        return aliasFor(keyType);
    }

    @Override
    public @Nullable String chooseServerAlias(String keyType, Principal[] issuers, Socket socket) {
        return aliasFor(keyType);
    }

    @Override
    public @Nullable String chooseEngineClientAlias(String[] keyTypes, Principal[] issuers, SSLEngine engine) {
        return aliasFor(keyTypes);
    }

    @Override
    public @Nullable String chooseClientAlias(String[] keyTypes, Principal[] issuers, Socket socket) {
        return aliasFor(keyTypes);
    }

    @Override
    public String @Nullable [] getServerAliases(String keyType, Principal[] issuers) {
        String alias = aliasFor(keyType);
        return alias == null ? null : new String[] {alias};
    }

    @Override
    public String @Nullable [] getClientAliases(String keyType, Principal[] issuers) {
        return getServerAliases(keyType, issuers);
    }
}
