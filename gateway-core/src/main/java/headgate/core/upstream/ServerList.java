package headgate.core.upstream;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import headgate.core.config.PoolConfig;
import headgate.core.config.ServerUrl;
import headgate.core.tls.ClientTls;
import java.net.Inet4Address;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.net.UnixDomainSocketAddress;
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
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Builds a pool's servers from its URLs and their addresses, keeping each server that was there before. */
final class ServerList {
    /** For one {@code dns+} name. */
    static final int MAX_ADDRESSES = 1024;

    /** For a plain name, whose addresses a request may have to try one by one. */
    private static final int MAX_ADDRESSES_A_FAMILY = 4;

    private record Key(ServerUrl url, SocketAddress address) {}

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
            server.endpoints().forEach(each -> known.put(new Key(server.source, each.address()), server));
        }
        Set<Server> after = new LinkedHashSet<>();
        for (ServerUrl url : new LinkedHashSet<>(config.servers())) {
            for (List<SocketAddress> own : byServer(url, addresses.getOrDefault(url.host(), List.of()))) {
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
            List<SocketAddress> addresses,
            List<Endpoint> before,
            @Nullable ClientTls tls,
            PoolConfig pool,
            IdleBudget budget) {
        boolean http2 = pool.protocol() == PoolConfig.ServerProtocol.HTTP2;
        Map<SocketAddress, Endpoint> endpoints = new LinkedHashMap<>();
        for (Endpoint endpoint : before) {
            SocketAddress address = endpoint.address();
            if (addresses.contains(address) && Objects.equals(endpoint.tls(), tls) && endpoint.isHttp2() == http2) {
                endpoint.idle = pool.idle();
                endpoints.put(address, endpoint);
            }
        }
        for (SocketAddress address : addresses) {
            endpoints.computeIfAbsent(address, _ -> new Endpoint(address, url.host(), tls, pool, budget));
        }
        return List.copyOf(endpoints.values());
    }

    /** A plain name is one server with several addresses. A {@code dns+} name is a server for each address. */
    private static List<List<SocketAddress>> byServer(ServerUrl url, List<InetAddress> found) {
        if (url.socket() != null) {
            return List.of(List.of(UnixDomainSocketAddress.of(url.socket())));
        }
        Function<InetAddress, SocketAddress> withPort = address -> new InetSocketAddress(address, url.port());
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
                    .map(withPort)
                    .toList());
        }
        // A dual-stack server has an address of each family, and must not count twice.
        return families.getFirst().stream()
                .sorted(Comparator.comparing(InetAddress::getHostAddress))
                .limit(MAX_ADDRESSES)
                .map(withPort)
                .map(List::of)
                .toList();
    }

    private static String urlOf(ServerUrl url, SocketAddress address) {
        return url.dns() && address instanceof InetSocketAddress found
                ? new ServerUrl(false, url.secure(), found.getAddress().getHostAddress(), url.port()).toString()
                : url.toString();
    }
}
