package headgate.core.config.yaml;

import headgate.core.config.ListenerConfig;
import headgate.limits.internal.yaml.Section;
import java.net.InetSocketAddress;
import java.util.List;

/** Reads {@code listen}, and the top-level {@code tls} that goes with a single address. */
final class ListenerReader {
    private static final InetSocketAddress USUAL = Addresses.socket("8080");

    private ListenerReader() {}

    static List<ListenerConfig> read(Section root, FileKeys files) {
        InetSocketAddress address = root.get("listen", Addresses.LISTEN, USUAL);
        return List.of(new ListenerConfig(address, files.certificates(root), false, null, false));
    }
}
