package headgate.perf.rig;

import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A proxy from the PATH. Its configuration is a resource, filled in with the two addresses. */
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
    public Proxy start(Lab lab, URI service) throws IOException, InterruptedException {
        Path program = Programs.onPath(label()).orElseThrow(() -> new IOException(label() + " is not on the PATH"));
        URI uri = Proxy.loopback(Lab.freePort());
        Path file = lab.write(
                template,
                readTemplate().replace("{listen}", uri.getAuthority()).replace("{service}", service.getAuthority()));
        String folder = lab.folder().toString();
        List<String> command = Stream.concat(
                        Stream.of(program.toString()),
                        Stream.of(arguments.split(" "))
                                .map(word -> word.replace("{listen}", uri.getAuthority())
                                        .replace("{folder}", folder)
                                        .replace("{file}", file.toString())))
                .toList();
        // Caddy would otherwise keep state in the user's home.
        Child child = lab.start(
                label(), command, Map.of("GOMAXPROCS", "1", "XDG_DATA_HOME", folder, "XDG_CONFIG_HOME", folder));
        double startMillis = child.await(() -> Probe.accepts(uri));
        child.awaitAnswer(uri); // Traefik listens before it has read its routes.
        return new Proxy(child, uri, startMillis);
    }

    private String readTemplate() throws IOException {
        try (InputStream text = Objects.requireNonNull(NativeBaseline.class.getResourceAsStream(template))) {
            return new String(text.readAllBytes(), StandardCharsets.UTF_8);
        }
    }
}
