package headgate.core.upstream;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import headgate.core.config.PoolConfig;
import headgate.core.config.ServerUrl;
import headgate.core.tls.ClientTls;
import java.net.Inet4Address;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Builds a pool's servers from its URLs and their addresses, keeping each server that was there before. */
final class ServerList {
    /** For one {@code dns+} name. */
    static final int MAX_ADDRESSES = 1024;

    /** For a plain name, whose addresses a request may have to try one by one. */
    private static final int MAX_ADDRESSES_A_FAMILY = 4;

    private record Key(ServerUrl url, InetAddress address) {}

    private ServerList() {}

    static List<Server> update(
            List<Server> before,
            PoolConfig config,
            @Nullable ClientTls tls,
            Map<String, List<InetAddress>> addresses,
            IdleBudget budget,
            long now) {
        Map<Key, Server> known = new HashMap<>();
        Set<Endpoint> unused = new HashSet<>();
        for (Server server : before) {
            unused.addAll(server.endpoints());
            server.endpoints()
                    .forEach(each ->
                            known.put(new Key(server.source, each.address().getAddress()), server));
        }
        Set<Server> after = new LinkedHashSet<>();
        for (ServerUrl url : new LinkedHashSet<>(config.servers())) {
            for (List<InetAddress> own : byServer(url, addresses.getOrDefault(url.host(), List.of()))) {
                Server server = own.stream()
                        .map(address -> known.get(new Key(url, address)))
                        .filter(Objects::nonNull)
                        .findFirst()
                        .orElse(null);
                List<Endpoint> endpoints = endpoints(
                        url,
                        own,
                        server == null ? List.of() : server.endpoints(),
                        url.secure() ? tls : null,
                        config,
                        budget);
                if (server == null) {
                    server = new Server(url, urlOf(url, own.getFirst()), endpoints);
                    if (!before.isEmpty()) {
                        server.startAfresh(now);
                    }
                } else {
                    server.moveTo(endpoints);
                }
                endpoints.forEach(unused::remove);
                after.add(server);
            }
        }
        unused.forEach(Endpoint::retire);
        return List.copyOf(after);
    }

    /** Keeps the endpoints that still hold, and with them their connections and their order. */
    private static List<Endpoint> endpoints(
            ServerUrl url,
            List<InetAddress> addresses,
            List<Endpoint> before,
            @Nullable ClientTls tls,
            PoolConfig pool,
            IdleBudget budget) {
        boolean http2 = pool.protocol() == PoolConfig.ServerProtocol.HTTP2;
        Map<InetAddress, Endpoint> endpoints = new LinkedHashMap<>();
        for (Endpoint endpoint : before) {
            InetAddress address = endpoint.address().getAddress();
            if (addresses.contains(address) && Objects.equals(endpoint.tls(), tls) && endpoint.isHttp2() == http2) {
                endpoint.idle = pool.idle();
                endpoints.put(address, endpoint);
            }
        }
        for (InetAddress address : addresses) {
            endpoints.computeIfAbsent(
                    address,
                    _ -> new Endpoint(new InetSocketAddress(address, url.port()), url.host(), tls, pool, budget));
        }
        return List.copyOf(endpoints.values());
    }

    /** A plain name is one server with several addresses. A {@code dns+} name is a server for each address. */
    private static List<List<InetAddress>> byServer(ServerUrl url, List<InetAddress> found) {
        if (found.isEmpty()) {
            return List.of();
        }
        List<List<InetAddress>> families = new ArrayList<>(found.stream()
                .distinct()
                .collect(groupingBy(address -> address instanceof Inet4Address, LinkedHashMap::new, toList()))
                .values());
        if (!url.dns()) {
            return List.of(families.stream()
                    .flatMap(family -> family.stream().limit(MAX_ADDRESSES_A_FAMILY))
                    .toList());
        }
        // A dual-stack server has an address of each family, and must not count twice.
        return families.getFirst().stream()
                .sorted(Comparator.comparing(InetAddress::getHostAddress))
                .limit(MAX_ADDRESSES)
                .map(List::of)
                .toList();
    }

    private static String urlOf(ServerUrl url, InetAddress address) {
        return (url.dns() ? new ServerUrl(false, url.secure(), address.getHostAddress(), url.port()) : url).toString();
    }
}
