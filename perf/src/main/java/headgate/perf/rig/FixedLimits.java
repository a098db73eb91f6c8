package headgate.perf.rig;

import java.io.IOException;
import java.net.URI;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;

/** Another proxy from the PATH, with a fixed limit of its own kind in front of each of several services. */
public enum FixedLimits {
    /** {@code limit_conn}, which refuses at once. */
    NGINX,
    /** A server's {@code maxconn}, behind a short queue. */
    HAPROXY;

    /** Paths below {@code /name/} go to the service, at most {@code limit} at once. */
    public record Gate(String name, URI service, int limit, boolean http2) {}

    public String label() {
        return name().toLowerCase(Locale.ROOT);
    }

    /** On the port where it takes HTTP/1.1, without TLS. nginx before 1.25 takes only one of them. */
    public boolean takesHttp2() {
        return this == HAPROXY;
    }

    /** Throws, with the reason, if it is not installed or does not start. */
    public Proxy start(Lab lab, List<Gate> gates) throws IOException, InterruptedException {
        return switch (this) {
            case NGINX ->
                NativeBaseline.NGINX.start(
                        lab,
                        "nginx-limits.conf",
                        Map.of(
                                "upstreams",
                                each(gates, "upstream {name} { server {service}; keepalive 128; }"),
                                "locations",
                                each(
                                        gates,
                                        "location /{name}/ { set $gate {name}; limit_conn gates {limit}; proxy_pass http://{name}; }")));
            case HAPROXY ->
                NativeBaseline.HAPROXY.start(
                        lab,
                        "haproxy-limits.cfg",
                        Map.of(
                                "backends",
                                each(gates, "backend {name}\n  server service {service} maxconn {limit}{protocol}")));
        };
    }

    private static String each(List<Gate> gates, String template) {
        return gates.stream()
                .map(gate -> Lab.fill(
                        template,
                        Map.of(
                                "name",
                                gate.name(),
                                "service",
                                gate.service().getAuthority(),
                                "limit",
                                Integer.toString(gate.limit()),
                                "protocol",
                                gate.http2() ? " proto h2" : "")))
                .collect(Collectors.joining("\n"));
    }
}
