package headgate.core.config.yaml;

import headgate.core.config.Config.AccessLog;
import headgate.core.config.ConfigException;
import headgate.core.config.EngineKind;
import headgate.core.config.ListenerConfig;
import headgate.core.config.PoolConfig;
import headgate.core.config.ServerUrl;
import headgate.core.http.ErrorPage;
import headgate.core.tls.ClientTls;
import headgate.core.tls.Identity;
import headgate.limits.internal.yaml.Form;
import headgate.limits.internal.yaml.Section;
import headgate.limits.internal.yaml.Spelling;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.text.Normalizer;
import java.util.List;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads the keys that name other files. PEM files are loaded, so that a file which passes {@code check} runs. */
final class FileKeys {
    private static final int MOST_CERTIFICATES = 1000;
    private static final List<String> LOG_WORDS = List.of("none", "stdout");

    /** nginx writes {@code http://unix:/run/app.sock:/}, and others {@code unix:///run/app.sock}. */
    private static final Pattern UNIX_SOCKET = Pattern.compile("(?i)(?:http://)?unix:(?!\\d+$)(?://)?(.*?)(?::/?)?");

    /** What the JDK takes of the 108 bytes that Linux has for it. */
    private static final int LONGEST_SOCKET_PATH = 106;

    final Form<ServerUrl> server = Form.of(this::readServer);

    private final Path folder;
    // Secret, since people paste the key itself where its file's name belongs.
    private final Form<Path> pem = new Form<>(this::existingPem, Path::toString, true);
    private final Form<Path> plainFile = new Form<>(this::existing, Path::toString, false);
    private final Form<AccessLog> log = new Form<>(this::readLog, FileKeys::writeLog, false);

    /** @param folder what relative paths start from */
    FileKeys(Path folder) {
        this.folder = folder.toAbsolutePath();
    }

    /** The {@code tls} of a listener, or of the top level: one certificate, or a list. */
    List<ListenerConfig.Certificate> certificates(Section parent) {
        if (!parent.hasList("tls")) {
            Section tls = parent.optionalSection("tls");
            return tls == null ? List.of() : certificate(tls, error -> parent.error("tls", error));
        }
        List<Section> sections = parent.sections("tls");
        if (sections.isEmpty() || sections.size() > MOST_CERTIFICATES) {
            parent.error("tls", "tls takes 1 to " + MOST_CERTIFICATES + " certificates; for plain HTTP, remove it");
            sections.forEach(tls -> tls.keys().forEach(tls::ignore));
            return List.of();
        }
        return sections.stream()
                .flatMap(tls -> certificate(tls, error -> tls.error("cert", error)).stream())
                .toList();
    }

    /** Empty after a mistake. */
    private List<ListenerConfig.Certificate> certificate(Section tls, Consumer<String> onError) {
        Path cert = file(tls, "cert", true);
        Path key = file(tls, "key", true);
        if (cert == null || key == null) {
            return List.of();
        }
        try {
            Identity.read(cert, key);
        } catch (ConfigException e) {
            e.errors().forEach(onError);
        }
        return List.of(new ListenerConfig.Certificate(cert, key));
    }

    PoolConfig.@Nullable Tls poolTls(Section pool) {
        Section tls = pool.optionalSection("tls");
        if (tls == null) {
            return null;
        }
        Path ca = file(tls, "ca", false);
        Path cert = file(tls, "cert", tls.has("key"));
        Path key = file(tls, "key", tls.has("cert"));
        PoolConfig.Tls files = new PoolConfig.Tls(ca, cert, key);
        try {
            ClientTls.read(cert == null || key == null ? new PoolConfig.Tls(ca, null, null) : files);
        } catch (ConfigException e) {
            e.errors().forEach(error -> pool.error("tls", error));
        }
        return files;
    }

    /** The other engine's key is a mistake, since a filter that is skipped may be a login. */
    @Nullable
    Path frameworkFile(Section root, EngineKind engine) {
        Path own = null;
        for (EngineKind kind : EngineKind.values()) {
            String key = kind.frameworkKey();
            Path file = root.optional(key, plainFile);
            if (kind == engine) {
                own = file;
            } else if (file != null && !root.isFaulty("engine")) {
                root.error(
                        key,
                        key + " needs engine: " + kind.word() + ", since " + engine.word() + " would skip that file");
            }
        }
        return own;
    }

    @Nullable
    Path errorPage(Section root) {
        Path page = root.optional("error-page", plainFile);
        try {
            var _ = ErrorPage.read(page);
        } catch (ConfigException e) {
            root.error("error-page", "error-page: " + e.getMessage());
        }
        return page;
    }

    Path spillFolder(Section spill) {
        Path chosen = spill.optional("folder", new Form<>(this::resolve, Path::toString, false));
        if (chosen != null && !(Files.isDirectory(chosen) && Files.isWritable(chosen))) {
            spill.warn("folder", "the folder " + chosen + " does not exist or is not writable, so large bodies stream");
        }
        return chosen == null ? Path.of(System.getProperty("java.io.tmpdir")) : chosen;
    }

    AccessLog accessLog(Section root) {
        AccessLog target = root.get("access-log", log, new AccessLog.None());
        // Only a warning, since a file is often checked on another machine than the one that runs it.
        if (target instanceof AccessLog.File(Path path) && !Files.isDirectory(path.resolveSibling(""))) {
            root.warn("access-log", "the folder " + path.getParent() + " does not exist");
        }
        return target;
    }

    private @Nullable Path file(Section tls, String key, boolean needed) {
        return needed ? tls.required(key, pem, key + ".pem") : tls.optional(key, pem);
    }

    private ServerUrl readServer(String text) {
        Matcher unix = UNIX_SOCKET.matcher(text);
        if (!unix.matches()) {
            if (text.startsWith("/") || text.startsWith("./")) {
                throw new IllegalArgumentException("is a path; for a Unix socket write unix:" + text);
            }
            return Addresses.server(text);
        }
        Path socket = resolve(unix.group(1));
        if (Files.isDirectory(socket)) {
            throw new IllegalArgumentException("names a folder; name the socket, as in unix:/run/app.sock");
        }
        if (socket.toString().getBytes(StandardCharsets.UTF_8).length > LONGEST_SOCKET_PATH) {
            throw new IllegalArgumentException(
                    "is too long for a socket, as " + socket + "; the most is " + LONGEST_SOCKET_PATH + " bytes");
        }
        return ServerUrl.unix(socket);
    }

    private AccessLog readLog(String text) {
        return switch (Form.word(text)) {
            case "none", "off", "false", "no" -> new AccessLog.None();
            case "stdout", "-" -> new AccessLog.Stdout();
            case "on", "true", "yes", "stderr", "console", "json" ->
                throw new IllegalArgumentException("is not none, stdout or a path; for such a file write ./" + text);
            default -> {
                String meant = Spelling.nearest(Normalizer.normalize(text, Normalizer.Form.NFKC), LOG_WORDS);
                if (meant != null && !text.contains("/")) {
                    throw new IllegalArgumentException(
                            "looks like a slip for '" + meant + "'; for such a file write ./" + text);
                }
                Path path = resolve(text);
                if (Files.isDirectory(path)) {
                    throw new IllegalArgumentException("is a folder; name a file in it");
                }
                yield new AccessLog.File(path);
            }
        };
    }

    private static String writeLog(AccessLog target) {
        return switch (target) {
            case AccessLog.None _ -> "none";
            case AccessLog.Stdout _ -> "stdout";
            case AccessLog.File(Path path) -> path.toString();
        };
    }

    private Path existingPem(String text) {
        if (text.contains("-----BEGIN") || text.contains("\n") || text.matches("[\\w+/=]{120,}")) {
            throw new IllegalArgumentException("looks like the PEM itself; put it in a file, and name that file here");
        }
        return existing(text);
    }

    private Path existing(String text) {
        Path path = resolve(text);
        if (!Files.isRegularFile(path)) {
            throw new IllegalArgumentException("names no file; looked for " + path);
        }
        return path;
    }

    private Path resolve(String text) {
        if (text.startsWith("~/")) {
            throw new IllegalArgumentException("starts with ~, which only a shell fills in; write ${HOME}");
        }
        try {
            return folder.resolve(text.replaceFirst("^\\./", ""));
        } catch (InvalidPathException e) {
            throw new IllegalArgumentException("is not a path: " + e.getReason(), e);
        }
    }
}
