package headgate.core.http;

import headgate.core.config.Cidr;
import java.net.InetAddress;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/**
 * What a server is told about the client.
 *
 * @param trusted whether the peer is a trusted proxy, whose own claims are kept
 * @param client the nearest address in the chain that is not a trusted proxy
 */
public record Forwarding(
        boolean trusted,
        String client,
        String chain,
        String proto,
        @Nullable String host,
        String requestId) {
    private static final int MAX_REQUEST_ID = 128;

    public static Forwarding of(ClientRequest request, Peer peer, List<Cidr> trustedProxies) {
        String proto = peer.secure() ? "https" : "http";
        if (!isTrusted(peer.address(), trustedProxies)) {
            return new Forwarding(false, peer.text(), peer.text(), proto, request.host(), newRequestId());
        }
        List<String> chain = claimedChain(request);
        String client = nearestUntrusted(chain, peer, trustedProxies);
        chain.add(peer.text());
        String claimedProto = request.field("X-Forwarded-Proto");
        String claimedHost = request.field("X-Forwarded-Host");
        String id = request.field("X-Request-Id");
        return new Forwarding(
                true,
                client,
                String.join(", ", chain),
                claimedProto == null ? proto : claimedProto,
                claimedHost == null ? request.host() : claimedHost,
                id != null && id.length() <= MAX_REQUEST_ID && isVisible(id) ? id : newRequestId());
    }

    /** The request's fields, without the claims about the client that only a trusted proxy may make. */
    public Fields believed(ClientRequest request) {
        if (trusted) {
            return request.head();
        }
        return sink -> request.head().forEach((name, value) -> {
            switch (FieldKind.of(name)) {
                case FORWARDING, FORWARDED_FOR, FORWARDED_PROTO, FORWARDED_HOST -> {}
                default -> sink.add(name, value);
            }
        });
    }

    void writeFields(FieldSink sink) {
        sink.add("X-Forwarded-For", chain);
        sink.add("X-Forwarded-Proto", proto);
        if (host != null) {
            sink.add("X-Forwarded-Host", host);
        }
        sink.add("X-Request-Id", requestId);
    }

    private static List<String> claimedChain(ClientRequest request) {
        List<String> chain = new ArrayList<>();
        request.head().forEach((name, value) -> {
            if (FieldKind.of(name) == FieldKind.FORWARDED_FOR) {
                for (String hop : value.split(",", -1)) {
                    if (!hop.isBlank()) {
                        chain.add(hop.trim());
                    }
                }
            }
        });
        return chain;
    }

    /** Reads from the right, since a client can write whatever it likes on the left. */
    private static String nearestUntrusted(List<String> chain, Peer peer, List<Cidr> trustedProxies) {
        InetAddress nearest = peer.address();
        for (String hop : chain.reversed()) {
            InetAddress address = literal(hop);
            if (address == null) {
                break;
            }
            nearest = address;
            if (!isTrusted(address, trustedProxies)) {
                break;
            }
        }
        return Peer.text(nearest);
    }

    /** Some load balancers add the client's port. */
    private static @Nullable InetAddress literal(String hop) {
        int colon = hop.lastIndexOf(':');
        boolean hasPort = colon > 0 && (hop.charAt(colon - 1) == ']' || hop.indexOf(':') == colon);
        try {
            return InetAddress.ofLiteral(hasPort ? hop.substring(0, colon) : hop);
        } catch (IllegalArgumentException _) {
            return null;
        }
    }

    private static boolean isTrusted(InetAddress address, List<Cidr> trustedProxies) {
        for (int i = 0; i < trustedProxies.size(); i++) {
            if (trustedProxies.get(i).contains(address)) {
                return true;
            }
        }
        return false;
    }

    private static boolean isVisible(String text) {
        return !text.isEmpty() && text.chars().allMatch(c -> c > ' ' && c < 0x7f);
    }

    /** 128 bits in hexadecimal. An id is for finding a request in logs, and is no secret. */
    public static String newRequestId() {
        byte[] digits = new byte[32];
        long bits = 0;
        for (int i = 0; i < digits.length; i++, bits >>>= 4) {
            if (i % 16 == 0) {
                bits = ThreadLocalRandom.current().nextLong();
            }
            digits[i] = (byte) "0123456789abcdef".charAt((int) (bits & 15));
        }
        return new String(digits, StandardCharsets.ISO_8859_1);
    }
}
