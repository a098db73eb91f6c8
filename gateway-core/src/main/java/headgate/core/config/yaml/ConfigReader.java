package headgate.core.config.yaml;

import static headgate.limits.internal.yaml.Quantities.DELAY;
import static headgate.limits.internal.yaml.Quantities.TIMEOUT;
import static headgate.limits.internal.yaml.Quantities.size;
import static java.time.Duration.ofSeconds;

import headgate.core.config.Cidr;
import headgate.core.config.Config;
import headgate.core.config.Config.Threads;
import headgate.core.config.EngineKind;
import headgate.core.config.HeaderRules;
import headgate.core.config.ListenerConfig;
import headgate.core.config.PoolConfig;
import headgate.core.config.RouteConfig;
import headgate.core.config.Secret;
import headgate.limits.internal.yaml.Form;
import headgate.limits.internal.yaml.Section;
import headgate.limits.internal.yaml.Spelling;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Reads the top level of the file. The keys are asked for in the order in which they are printed. */
final class ConfigReader {
    private static final long KIB = 1 << 10;
    private static final long MIB = 1 << 20;
    private static final long GIB = 1 << 30;
    static final long LARGEST = 1L << 60;
    private static final Form<Long> BYTES_A_SECOND = new Form<>(
            text -> size(0, GIB).read(text.replaceFirst("(?i) ?/ ?s(ec)?$", "")),
            size(0, GIB).writer(),
            false);

    private enum ThreadKind {
        VIRTUAL,
        PLATFORM
    }

    private final Section root;
    private final FileKeys files;

    /** @param folder what relative paths start from */
    ConfigReader(Section root, Path folder) {
        this.root = root;
        files = new FileKeys(folder);
    }

    /** Mistakes are noted in the document. After one, the result must not be used. */
    Config read() {
        // As in Compose, these keys only hold anchors, or speak to an editor.
        root.keys().stream()
                .filter(key -> key.startsWith("x-") || key.equals("$schema"))
                .forEach(root::ignore);
        EngineKind engine = root.get("engine", Form.choice(EngineKind.class), EngineKind.LOOM);
        Path frameworkFile = files.frameworkFile(root, engine);
        List<Cidr> trusted = root.list("trusted-proxies", Addresses.RANGE);
        List<ListenerConfig> listeners = ListenerReader.read(root, files, trusted);
        InetSocketAddress admin = root.get("admin", Addresses.LISTEN, Addresses.socket("9901"));
        Secret token = Secrets.token(root, "admin-token");
        Secret metricsToken = Secrets.metricsToken(root, token);
        String priorityHeader = root.optional("priority-header", Words.HEADER);
        String deadlineHeader = root.optional("deadline-header", Words.HEADER);
        Config.Drain drain = drain(root.section("drain"));
        Config.AccessLog log = files.accessLog(root);
        Config.Tracing tracing = TracingReader.read(root);
        Section storeSection = root.optionalSection("store");
        Config.Store store = store(storeSection);
        LimitReader limits = new LimitReader(storeSection != null);
        Threads threads = threads(root.section("threads"));
        Config.Clients clients = clients(root.section("clients"));
        Section spillSection = root.section("spill");
        Config.Spill spill =
                new Config.Spill(files.spillFolder(spillSection), spillSection.get("max", size(0, LARGEST), GIB));
        boolean compress = root.get("compress", Form.BOOLEAN, false);
        HeaderRules requestHeaders = HeaderReader.request(root);
        HeaderRules responseHeaders = HeaderReader.response(root);
        Path errorPage = files.errorPage(root);
        Section poolSections = root.section("pools");
        Map<String, PoolConfig> pools =
                pools(poolSections, new PoolReader(files, limits, root.isFaulty("listen") ? List.of() : listeners));
        List<RouteConfig> routes = new RouteReader(pools, limits).read(root);
        Config config = new Config(
                engine,
                frameworkFile,
                listeners,
                admin,
                token,
                metricsToken,
                trusted,
                priorityHeader,
                deadlineHeader,
                drain,
                log,
                tracing,
                store,
                threads,
                clients,
                spill,
                compress,
                requestHeaders,
                responseHeaders,
                errorPage,
                pools,
                routes);
        checkAdmin(config);
        warn(config, poolSections, limits.storeUsed());
        return config;
    }

    private static Config.Drain drain(Section drain) {
        return new Config.Drain(drain.get("delay", DELAY, Duration.ZERO), drain.get("timeout", DELAY, ofSeconds(30)));
    }

    private static Config.@Nullable Store store(@Nullable Section store) {
        if (store == null) {
            return null;
        }
        Secret url = Secrets.storeUrl(store);
        String namespace = store.get("namespace", Words.NAME, "headgate");
        return url == null ? null : new Config.Store(url, namespace);
    }

    private static Threads threads(Section threads) {
        if (threads.get("kind", Form.choice(ThreadKind.class), ThreadKind.VIRTUAL) == ThreadKind.VIRTUAL) {
            List.of("core", "max", "queue").forEach(key -> threads.optional(key, Form.atLeast(0)));
            return new Threads.Virtual();
        }
        // Each default gives way to the other key, so that either may be set alone.
        Form<Integer> count = Form.between(1, 100_000);
        Integer chosenMax = threads.optional("max", count);
        int core = threads.get("core", count, chosenMax == null ? 8 : Math.min(8, chosenMax));
        int max = threads.get("max", count, Math.max(16, core));
        if (core > max) {
            threads.error("core", "core is above max, which is " + max);
        }
        return new Threads.Platform(core, max, threads.get("queue", Form.between(0, 1_000_000), 100));
    }

    private static Config.Clients clients(Section clients) {
        return new Config.Clients(
                clients.get("max-connections", Form.atLeast(1), 50_000),
                Math.toIntExact(clients.get("max-head", size(256, 16 * MIB), 32 * KIB)),
                clients.get("max-body", size(1, LARGEST), GIB),
                clients.get("head-timeout", TIMEOUT, ofSeconds(10)),
                clients.get("stall-timeout", TIMEOUT, ofSeconds(30)),
                clients.get("min-rate", BYTES_A_SECOND, KIB),
                clients.get("idle-timeout", TIMEOUT, ofSeconds(75)),
                clients.get("max-buffered", size(0, LARGEST), 64 * MIB));
    }

    private Map<String, PoolConfig> pools(Section sections, PoolReader reader) {
        String none = "there are no pools; add one, as in pools: {app: {servers: [http://127.0.0.1:9000]}}";
        root.require("pools", none);
        if (root.has("pools") && sections.isEmpty()) {
            root.error("pools", none);
        }
        Map<String, PoolConfig> pools = new LinkedHashMap<>();
        for (String name : sections.keys()) {
            if (!Words.isName(name)) {
                sections.error(name, "a pool's name must be one short line, with no space around it");
            }
            if (name.equals("servers") && !sections.hasSection(name)) {
                sections.error(name, "a pool needs a name; put these keys under one, such as 'app:'");
                sections.keys().forEach(sections::ignore);
                break;
            }
            pools.put(name, reader.read(name, sections.section(name)));
        }
        return pools;
    }

    private void checkAdmin(Config config) {
        if (!config.admin().getAddress().isLoopbackAddress() && !root.has("admin-token")) {
            root.error(
                    "admin",
                    "an admin address beyond loopback needs an admin-token;"
                            + " add admin-token: ${HEADGATE_TOKEN}, or with --to just set HEADGATE_TOKEN");
        }
        if (!root.isFaulty("listen")
                && !root.isFaulty("admin")
                && config.listeners().stream().anyMatch(each -> Addresses.collide(each.address(), config.admin()))) {
            root.error(root.has("admin") ? "admin" : "listen", "listen and admin need different ports");
        }
    }

    private void warn(Config config, Section poolSections, boolean storeUsed) {
        if (config.engine() == EngineKind.REACTIVE && config.threads() instanceof Threads.Platform) {
            root.warn("threads", "threads has no effect on the reactive engine");
        }
        if (config.priorityHeader() != null && config.trustedProxies().isEmpty()) {
            root.warn("priority-header", "this header is believed only from trusted-proxies, and there are none");
        }
        if (config.trustedProxies().stream().anyMatch(range -> range.bits() == 0)) {
            root.warn("trusted-proxies", "this trusts every client to say what its address is");
        }
        if (config.store() != null && !storeUsed) {
            root.warn("store", "the store is not used, since no limit has scope: fleet");
        }
        Set<String> routed = config.routes().stream()
                .flatMap(route -> route.pool().byName().keySet().stream())
                .collect(Collectors.toSet());
        for (PoolConfig pool : config.pools().values()) {
            if (Math.max(pool.buffer().request(), pool.buffer().response())
                    > config.spill().max()) {
                poolSections.warn(pool.name(), "buffer is above spill.max, so large bodies stream; raise spill.max");
            }
            if (!routed.contains(pool.name())) {
                poolSections.warn(pool.name(), "no route leads to the pool " + Spelling.quote(pool.name()));
            }
            if (config.priorityHeader() != null && LimitReader.refusesWithoutQueue(pool.limit())) {
                poolSections.warn(pool.name(), "priority-header acts on the queue, whose size is 0; set queue.size");
            }
        }
    }
}
