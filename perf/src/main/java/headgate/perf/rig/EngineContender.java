package headgate.perf.rig;

import java.io.IOException;
import java.net.URI;
import java.util.Objects;

/** A Headgate engine with the gradient and metrics on. The floor keeps the limit from holding the load back. */
record EngineContender(String label) implements Contender {
    @Override
    public String version() {
        return Objects.requireNonNullElse(getClass().getPackage().getImplementationVersion(), "");
    }

    @Override
    public Proxy start(Lab lab, URI service) throws IOException, InterruptedException {
        String yaml = """
                pools:
                  app:
                    servers: ['%s']
                    limit: {policy: gradient, min-concurrent: 128}
                """.formatted(service);
        return Headgate.start(lab, label, yaml, ONE_CORE).proxy();
    }
}
