package headgate.core.tls;

import java.net.Socket;
import java.security.Principal;
import java.security.PrivateKey;
import java.security.cert.X509Certificate;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.X509ExtendedKeyManager;
import org.jspecify.annotations.Nullable;

/**
 * Offers the identity that fits the name which a peer asked for. The identities can be replaced. A handshake asks for
 * the key and the chain separately, so an alias names a version and a place, and the version before stays known.
 */
final class IdentityKeys extends X509ExtendedKeyManager {
    private record Known(long version, Certificates current, Certificates previous) {
        Identity named(String alias) {
            int colon = alias.indexOf(':');
            Certificates set = Long.parseLong(alias.substring(0, colon)) == version ? current : previous;
            return set.all.get(Math.min(Integer.parseInt(alias.substring(colon + 1)), set.all.size() - 1));
        }
    }

    private final Map<SSLEngine, String> namesAsked = Collections.synchronizedMap(new WeakHashMap<>());
    private volatile Known known;

    IdentityKeys(List<Identity> identities) {
        Certificates first = new Certificates(identities);
        known = new Known(0, first, first);
    }

    List<Identity> current() {
        return known.current.all;
    }

    synchronized void replace(List<Identity> identities) {
        known = new Known(known.version + 1, new Certificates(identities), known.current);
    }

    void asked(SSLEngine engine, String name) {
        namesAsked.put(engine, name);
    }

    private @Nullable String aliasFor(@Nullable String name, String... keyTypes) {
        Known now = known;
        for (int place : now.current.forName(name)) {
            if (Arrays.asList(keyTypes)
                    .contains(now.current.all.get(place).key().getAlgorithm())) {
                return now.version + ":" + place;
            }
        }
        return null;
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
        return aliasFor(namesAsked.get(engine), keyType);
    }

    @Override
    public @Nullable String chooseServerAlias(String keyType, Principal[] issuers, Socket socket) {
        return aliasFor(null, keyType);
    }

    @Override
    public @Nullable String chooseEngineClientAlias(String[] keyTypes, Principal[] issuers, SSLEngine engine) {
        return aliasFor(null, keyTypes);
    }

    @Override
    public @Nullable String chooseClientAlias(String[] keyTypes, Principal[] issuers, Socket socket) {
        return aliasFor(null, keyTypes);
    }

    @Override
    public String @Nullable [] getServerAliases(String keyType, Principal[] issuers) {
        String alias = aliasFor(null, keyType);
        return alias == null ? null : new String[] {alias};
    }

    @Override
    public String @Nullable [] getClientAliases(String keyType, Principal[] issuers) {
        return getServerAliases(keyType, issuers);
    }
}
