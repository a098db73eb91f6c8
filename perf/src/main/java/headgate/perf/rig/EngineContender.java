package headgate.perf.rig;

import headgate.perf.load.Work;
import java.io.IOException;
import java.util.Map;
import java.util.Objects;

/** A Headgate engine with the gradient and metrics on. The floor keeps the limit from holding the load back. */
record EngineContender(String label) implements Contender {
    @Override
    public String version() {
        return Objects.requireNonNullElse(getClass().getPackage().getImplementationVersion(), "");
    }

    @Override
    public Proxy start(Lab lab, Setup setup) throws IOException, InterruptedException {
        String yaml = """
                pools:
                  app:
                    servers: ['%s']
                    protocol: %s
                    limit: {policy: gradient, min-concurrent: %d}
                routes:
                  - {path: %s, limit: {policy: bulkhead, max-concurrent: %d}}
                  - {path: /}
                """.formatted(
                        setup.service(),
                        setup.grpc() ? "http2" : "http1",
                        128 * setup.cores(),
                        Work.SLOW.path(),
                        Setup.SLOW_LIMIT);
        String tls = setup.tls()
                .map(it -> "tls: {cert: '%s', key: '%s'}\n".formatted(it.certFile(), it.keyFile()))
                .orElse("");
        String framework = setup.framework() ? framework(lab) : "";
        return setup.serving(Headgate.start(lab, label, yaml + tls + framework, setup.javaOption())
                .proxy());
    }

    private String framework(Lab lab) throws IOException {
        return label.equals("loom")
                ? "undertow-handlers: '" + lab.fillIn("undertow-handlers.conf", Map.of()) + "'\n"
                : "spring-config: '" + lab.fillIn("spring-routes.yaml", Map.of("uri", "headgate://pools")) + "'\n";
    }
}
