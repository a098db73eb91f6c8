package headgate.core.config.yaml;

import headgate.core.config.Cidr;
import headgate.core.config.ListenerConfig;
import headgate.limits.internal.yaml.Form;
import headgate.limits.internal.yaml.Section;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.List;

/** Reads {@code listen}, and the top-level {@code tls} that goes with a single address. */
final class ListenerReader {
    private static final InetSocketAddress USUAL = Addresses.socket("8080");
    private static final int MOST_LISTENERS = 100;

    private ListenerReader() {}

    /** Never empty. A faulty address stands as port 0, which collides with nothing. */
    static List<ListenerConfig> read(Section root, FileKeys files, List<Cidr> trustedProxies) {
        if (!root.hasList("listen") && !root.hasSection("listen")) {
            InetSocketAddress address = root.get("listen", Addresses.LISTEN, USUAL);
            return List.of(new ListenerConfig(address, files.certificates(root), false, null, false));
        }
        if (root.has("tls")) {
            root.error("tls", "this tls is for a single address; move it into the listener that it is for");
            files.certificates(root);
        }
        List<Section> sections = root.sections("listen", "address");
        if (sections.isEmpty() || sections.size() > MOST_LISTENERS) {
            root.error("listen", "listen takes 1 to " + MOST_LISTENERS + " listeners, such as {address: '0.0.0.0:80'}");
        }
        boolean anySecure = sections.stream().anyMatch(section -> section.has("tls"));
        List<ListenerConfig> listeners = new ArrayList<>();
        for (Section section : sections) {
            InetSocketAddress address = section.required("address", Addresses.LISTEN, "'0.0.0.0:80'");
            ListenerConfig listener = new ListenerConfig(
                    address == null ? new InetSocketAddress(USUAL.getAddress(), 0) : address,
                    files.certificates(section),
                    section.get("redirect-to-https", Form.BOOLEAN, false),
                    section.optional("https-port", Form.between(1, 65_535)),
                    section.get("proxy-protocol", Form.BOOLEAN, false));
            checkRedirect(section, listener, anySecure);
            checkAddressIsFree(section, listener, listeners);
            if (listener.proxyProtocol() && trustedProxies.isEmpty() && !root.isFaulty("trusted-proxies")) {
                section.error(
                        "proxy-protocol",
                        "proxy-protocol takes connections only from trusted-proxies; add the load balancer's"
                                + " addresses, as in trusted-proxies: [10.0.0.0/8]");
            }
            listeners.add(listener);
        }
        return listeners.isEmpty() ? List.of(new ListenerConfig(USUAL, List.of(), false, null, false)) : listeners;
    }

    private static void checkRedirect(Section section, ListenerConfig listener, boolean anySecure) {
        if (listener.redirectToHttps() && section.has("tls")) {
            section.error("redirect-to-https", "this listener serves HTTPS already; move the key to one without tls");
        } else if (listener.redirectToHttps() && !anySecure && !section.has("https-port")) {
            section.error(
                    "redirect-to-https",
                    "no listener has tls to redirect to; add one, or if a load balancer serves HTTPS, https-port: 443");
        } else if (!listener.redirectToHttps()
                && listener.httpsPort() != null
                && !section.isFaulty("redirect-to-https")) {
            section.error("https-port", "https-port is where a redirect leads; add redirect-to-https: true");
        }
    }

    private static void checkAddressIsFree(Section section, ListenerConfig listener, List<ListenerConfig> earlier) {
        earlier.stream()
                .filter(other -> Addresses.collide(other.address(), listener.address()))
                .findFirst()
                .ifPresent(other -> section.error(
                        "address",
                        "the listener on " + other.authority() + " has this port already; remove one"
                                + " (0.0.0.0 and [::] each take both IPv4 and IPv6)"));
    }
}
