package headgate.core.gateway;

import headgate.core.call.ConnectionLimit;
import headgate.core.config.Config;
import headgate.core.config.ConfigException;
import headgate.core.config.ListenerConfig;
import headgate.core.tls.Identity;
import headgate.core.tls.ServerTls;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/** A gateway's listeners. They last as long as the process, and a reload replaces their certificates. */
final class Listeners {
    private final List<Listener> all = new ArrayList<>();

    Listeners(Config first, Supplier<Config> inForce, ConnectionLimit connections) throws ConfigException {
        for (List<Identity> identities : readCertificates(first)) {
            ServerTls tls = identities.isEmpty() ? null : new ServerTls(identities);
            all.add(new Listener(all.size(), inForce, connections, tls, this::firstTlsPort));
        }
    }

    List<Listener> all() {
        return List.copyOf(all);
    }

    /** Each listener's identities. This is the part of a reload that can fail. */
    static List<List<Identity>> readCertificates(Config config) throws ConfigException {
        List<List<Identity>> byListener = new ArrayList<>();
        for (ListenerConfig listener : config.listeners()) {
            List<Identity> identities = new ArrayList<>();
            for (ListenerConfig.Certificate files : listener.tls()) {
                identities.add(Identity.read(files.cert(), files.key()));
            }
            byListener.add(identities);
        }
        return byListener;
    }

    /** Returns true if any listener has a new certificate. */
    boolean present(List<List<Identity>> byListener) {
        boolean changed = false;
        for (int place = 0; place < all.size(); place++) {
            ServerTls tls = all.get(place).tls();
            changed |= tls != null && tls.present(byListener.get(place));
        }
        return changed;
    }

    private int firstTlsPort() {
        return all.stream()
                .filter(listener -> listener.tls() != null)
                .findFirst()
                .orElseThrow()
                .address()
                .getPort();
    }
}
