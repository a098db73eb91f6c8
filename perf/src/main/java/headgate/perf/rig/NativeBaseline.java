package headgate.perf.rig;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A proxy from the PATH. Its configuration is a resource, filled in from the setup. */
enum NativeBaseline implements Contender {
    NGINX("nginx.conf", "-v", "-e stderr -p {folder} -c {file}"),
    HAPROXY("haproxy.cfg", "-v", "-db -f {file}"),
    CADDY("caddy.json", "version", "run --config {file}"),
    TRAEFIK(
            "traefik-routes.yaml",
            "version",
            "--entrypoints.web.address={listen} --providers.file.filename={file}"
                    + " --global.checknewversion=false --global.sendanonymoususage=false");

    private static final Pattern VERSION = Pattern.compile("\\d+(\\.\\d+)+");

    private final String template;
    private final String versionArgument;
    private final String arguments;

    NativeBaseline(String template, String versionArgument, String arguments) {
        this.template = template;
        this.versionArgument = versionArgument;
        this.arguments = arguments;
    }

    @Override
    public String label() {
        return name().toLowerCase(Locale.ROOT);
    }

    @Override
    public String version() {
        return Programs.output(label(), versionArgument)
                .flatMap(text -> VERSION.matcher(text).results().findFirst())
                .map(MatchResult::group)
                .orElse("");
    }

    @Override
    public Proxy start(Lab lab, Setup setup) throws IOException, InterruptedException {
        Map<String, String> values = new HashMap<>(this == NGINX ? nginxValues(setup) : Map.of());
        values.put("service", setup.service().getAuthority());
        Proxy proxy = start(lab, template, values);
        if (this == TRAEFIK) {
            proxy.child().awaitAnswer(proxy.uri()); // It listens before it has read its routes.
        }
        return setup.serving(proxy);
    }

    /** Starts it on a free port, which stands for {@code {listen}} in {@code resource}. */
    Proxy start(Lab lab, String resource, Map<String, String> given) throws IOException, InterruptedException {
        Path program = Programs.onPath(label()).orElseThrow(() -> new IOException(label() + " is not on the PATH"));
        URI uri = Proxy.loopback(Lab.freePort());
        String folder = lab.folder().toString();
        Map<String, String> values = new HashMap<>(given);
        values.put("listen", uri.getAuthority());
        values.put("folder", folder);
        values.put("file", lab.fillIn(resource, values).toString());
        List<String> command = Stream.concat(
                        Stream.of(program.toString()),
                        Stream.of(arguments.split(" ")).map(word -> Lab.fill(word, values)))
                .toList();
        // Caddy would otherwise keep state in the user's home.
        Child child = lab.start(
                label(), command, Map.of("GOMAXPROCS", "1", "XDG_DATA_HOME", folder, "XDG_CONFIG_HOME", folder));
        return new Proxy(child, uri, child.await(() -> Probe.accepts(uri)));
    }

    private static Map<String, String> nginxValues(Setup setup) {
        boolean workers = setup.cores() > 1;
        return Map.of(
                "processes",
                workers ? "worker_processes " + setup.cores() : "master_process off",
                "listen-options",
                (setup.tls().isPresent() ? " ssl" : "")
                        + (setup.tls().isPresent() || setup.grpc() ? " http2" : "")
                        + (workers ? " reuseport" : ""),
                "certificate",
                setup.tls()
                        .map(it -> "ssl_certificate '%s'; ssl_certificate_key '%s'; ssl_protocols TLSv1.3;"
                                .formatted(it.certFile(), it.keyFile()))
                        .orElse(""),
                "slow-limit",
                Integer.toString(Setup.SLOW_LIMIT));
    }
}
