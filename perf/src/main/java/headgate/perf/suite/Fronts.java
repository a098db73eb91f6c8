package headgate.perf.suite;

import headgate.perf.rig.Certificate;
import headgate.perf.rig.Contender;
import headgate.perf.rig.Lab;
import headgate.perf.rig.Proxy;
import headgate.perf.rig.Setup;
import headgate.perf.suite.Workload.Entrant;
import headgate.perf.suite.Workload.Front;
import java.io.IOException;
import java.net.URI;
import java.security.cert.X509Certificate;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** The entrants' processes. Each is started when it is first needed, and stays warm for later workloads. */
final class Fronts implements AutoCloseable {
    private final Lab lab;
    private final URI service;
    private final Map<String, Proxy> plain;
    private final Map<Entrant, Proxy> started = new HashMap<>();
    private Optional<Certificate> certificate = Optional.empty();

    /** {@code plain} has the contenders that already run with no front. They are not closed here. */
    Fronts(Lab lab, URI service, Map<String, Proxy> plain) {
        this.lab = lab;
        this.service = service;
        this.plain = plain;
    }

    Proxy proxy(Entrant entrant) throws IOException, InterruptedException {
        Proxy proxy = entrant.front() == Front.PLAIN ? plain.get(entrant.contender()) : started.get(entrant);
        if (proxy == null) {
            boolean tls = entrant.front() == Front.TLS;
            if (tls && certificate.isEmpty()) {
                certificate = Optional.of(Certificate.create(lab));
            }
            Setup setup = new Setup(
                    service,
                    1,
                    certificate.filter(_ -> tls),
                    entrant.front() == Front.FRAMEWORK,
                    entrant.front() == Front.GRPC);
            proxy = Contender.named(entrant.contender()).start(lab, setup);
            started.put(entrant, proxy);
        }
        return proxy;
    }

    /** What those that serve TLS present. */
    Optional<X509Certificate> trusted() {
        return certificate.map(Certificate::x509);
    }

    @Override
    public void close() {
        started.values().forEach(Proxy::close);
    }
}
