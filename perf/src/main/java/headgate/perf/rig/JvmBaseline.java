package headgate.perf.rig;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** A stock Java proxy, on this JVM's class path and otherwise default flags. */
record JvmBaseline(String label, Class<?> main, Class<?> library) implements Contender {
    @Override
    public String version() {
        return Objects.requireNonNullElse(library.getPackage().getImplementationVersion(), "");
    }

    @Override
    public Proxy start(Lab lab, Setup setup) throws IOException, InterruptedException {
        URI uri = Proxy.loopback(Lab.freePort());
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                setup.javaOption(),
                "-cp",
                System.getProperty("java.class.path"),
                main.getName(),
                Integer.toString(uri.getPort()),
                setup.service().toString()));
        if (setup.framework()) {
            command.add(lab.fillIn(
                            "spring-routes.yaml", Map.of("uri", setup.service().toString()))
                    .toString());
        }
        Child child = lab.start(label, command, Map.of());
        return new Proxy(child, uri, child.await(() -> Probe.accepts(uri)));
    }
}
