package headgate.perf.rig;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** A gateway, started through the launcher as a user would start it. */
public record Headgate(Proxy proxy, URI admin) implements AutoCloseable {
    public static final List<String> ENGINES = List.of("loom", "reactive");

    /**
     * Starts a gateway on free ports, and waits until it is ready.
     *
     * @param yaml its pools and routes
     * @param javaOptions added to the user's {@code JAVA_OPTS}
     */
    public static Headgate start(Lab lab, String engine, String yaml, String javaOptions)
            throws IOException, InterruptedException {
        URI uri = Proxy.loopback(Lab.freePort());
        URI admin = Proxy.loopback(Lab.freePort());
        Path file = lab.write(
                engine + ".yaml", "listen: " + uri.getAuthority() + "\nadmin: " + admin.getAuthority() + "\n" + yaml);
        Child child = Launcher.start(lab, engine, javaOptions, List.of("run", file.toString(), "--engine", engine));
        double startMillis = child.await(() -> Probe.accepts(uri) && Probe.answers(admin.resolve("/readyz")));
        return new Headgate(new Proxy(child, uri, startMillis), admin);
    }

    /** The answer of {@code /status}. */
    public JsonNode status() throws IOException {
        return JsonMapper.shared().readTree(Probe.get(admin.resolve("/status")));
    }

    @Override
    public void close() {
        proxy.close();
    }
}
