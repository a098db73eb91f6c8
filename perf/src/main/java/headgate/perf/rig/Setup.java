package headgate.perf.rig;

import java.net.URI;
import java.util.Optional;

/**
 * How a contender is set up. In Headgate and nginx, {@link Work#SLOW} also has a fixed limit with no queue.
 *
 * @param cores how many it is sized for
 * @param tls what it serves HTTPS and HTTP/2 with; only Headgate and nginx can
 * @param framework whether its framework's own routes or handlers are in the path, at {@link #FRAMEWORK_PATH}
 * @param grpc whether it speaks HTTP/2 without TLS on both sides; only Headgate and nginx can
 */
public record Setup(URI service, int cores, Optional<Certificate> tls, boolean framework, boolean grpc) {
    public static final int SLOW_LIMIT = 6;
    public static final String FRAMEWORK_PATH = "/shop/items";

    public Setup(URI service, int cores, Optional<Certificate> tls, boolean framework) {
        this(service, cores, tls, framework, false);
    }

    public static Setup plain(URI service) {
        return new Setup(service, 1, Optional.empty(), false);
    }

    /** Sizes a JVM's thread pools. */
    String javaOption() {
        return "-XX:ActiveProcessorCount=" + cores;
    }

    /** The same proxy under the scheme that it serves. */
    Proxy serving(Proxy proxy) {
        String scheme = tls.isPresent() ? "https://" : "http://";
        return new Proxy(proxy.child(), URI.create(scheme + proxy.uri().getAuthority()), proxy.startMillis());
    }
}
