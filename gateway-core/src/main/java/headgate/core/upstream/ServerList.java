package headgate.core.upstream;

import headgate.core.config.PoolConfig;
import headgate.core.config.ServerUrl;
import headgate.core.tls.ClientTls;
import java.net.Inet4Address;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Builds a pool's servers from its URLs and their addresses, keeping each server that was there before. */
final class ServerList {
    /** For one {@code dns+} name. */
    static final int MAX_ADDRESSES = 1024;

    private record Key(ServerUrl url, InetAddress address) {}

    private ServerList() {}

    static List<Server> update(
            List<Server> before,
            PoolConfig config,
            @Nullable ClientTls tls,
            Map<String, List<InetAddress>> addresses,
            long now) {
        Map<Key, Server> known = new HashMap<>();
        before.forEach(server ->
                known.put(new Key(server.source, server.endpoint.address().getAddress()), server));
        Map<Key, Server> after = new LinkedHashMap<>();
        for (ServerUrl url : config.servers()) {
            for (InetAddress address : chosen(url, addresses.getOrDefault(url.host(), List.of()), known)) {
                Key key = new Key(url, address);
                Server server = after.getOrDefault(key, known.get(key));
                Endpoint endpoint = new Endpoint(
                        new InetSocketAddress(address, url.port()),
                        url.host(),
                        url.secure() ? tls : null,
                        config.idle());
                if (server == null) {
                    server = new Server(url, urlOf(url, address), endpoint);
                    if (!before.isEmpty()) {
                        server.startAfresh(now);
                    }
                } else if (!Objects.equals(server.endpoint.tls(), endpoint.tls())) {
                    server.endpoint.retired = true;
                    server.endpoint = endpoint;
                }
                server.endpoint.idle = config.idle();
                after.put(key, server);
            }
        }
        known.keySet().removeAll(after.keySet());
        known.values().forEach(gone -> gone.endpoint.retired = true);
        return List.copyOf(after.values());
    }

    private static List<InetAddress> chosen(ServerUrl url, List<InetAddress> found, Map<Key, Server> known) {
        if (found.isEmpty()) {
            return found;
        }
        if (!url.dns()) {
            // A plain name is one server. It stays at its address for as long as the name has it.
            return List.of(found.stream()
                    .filter(address -> known.containsKey(new Key(url, address)))
                    .findFirst()
                    .orElse(found.getFirst()));
        }
        // A dual-stack server has an address of each family, and must not count twice.
        boolean version4 = found.getFirst() instanceof Inet4Address;
        List<InetAddress> family = new ArrayList<>(found);
        family.removeIf(address -> address instanceof Inet4Address != version4);
        family.sort(Comparator.comparing(InetAddress::getHostAddress));
        return family.subList(0, Math.min(family.size(), MAX_ADDRESSES));
    }

    private static String urlOf(ServerUrl url, InetAddress address) {
        return (url.dns() ? new ServerUrl(false, url.secure(), address.getHostAddress(), url.port()) : url).toString();
    }
}
