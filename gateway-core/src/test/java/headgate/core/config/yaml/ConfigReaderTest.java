package headgate.core.config.yaml;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import headgate.core.config.Cidr;
import headgate.core.config.Config;
import headgate.core.config.EngineKind;
import headgate.core.config.HeaderRules;
import headgate.core.config.LimitConfig;
import headgate.core.config.LimitConfig.FairBy;
import headgate.core.config.ListenerConfig;
import headgate.core.config.Overrides;
import headgate.core.config.PoolConfig;
import headgate.core.config.PoolWeights;
import headgate.core.config.RouteConfig;
import headgate.core.config.Secret;
import headgate.core.config.ServerUrl;
import headgate.limits.LimitSpec;
import headgate.limits.Policy;
import headgate.limits.Priority;
import headgate.limits.Scope;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Set;
import org.junit.jupiter.api.Test;

class ConfigReaderTest {
    private static final String NO_DEFAULTS = """
            engine: reactive
            listen: 0.0.0.0:81
            admin: 82
            admin-token: ${TOKEN}
            trusted-proxies: [10.0.0.0/8]
            priority-header: X-Priority
            drain: {delay: 1s, timeout: 2s}
            access-log: access.log
            store: {url: 'redis://cache:6379', namespace: 'a$${b}'}
            threads: {kind: platform, core: 3, max: 4, queue: 5}
            clients: {max-connections: 6, max-head: 7KiB, max-body: 8, head-timeout: 9s, stall-timeout: 10s,
                      min-rate: 11B/s, idle-timeout: 12s, max-buffered: 13}
            pools:
              shop:
                servers: [http://10.0.0.1:8080, dns+https://shop.internal]
                balance: round-robin
                host: server
                timeouts: {connect: 14s, response: 15s, stall: 16s}
                on-client-disconnect: cancel
                idle: {max: 17, timeout: 18s}
                retry: {attempts: 19, budget: 20%, min-per-second: 21}
                health: {path: '/up?deep=1', every: 22s}
                eject: {after-failures: 23, for: 24s}
                slow-start: 25s
                limit: {scope: fleet, fair-by: {header: X-Tenant}, hold-streams: true}
              'null': {servers: other}
            routes:
              - {host: '*.Example.com', path: /größe, methods: [put, GET], strip-prefix: true, pool: shop,
                 priority: low, limit: {policy: bulkhead, max-concurrent: 26, fair-by: client-ip}}
              - {name: '404', pool: 'null'}
            """;
    private static final Map<String, String> ENVIRONMENT = Map.of("TOKEN", "sesame\n");

    @Test
    void readsTheTopLevel() throws Exception {
        Config config = ConfigFile.read(NO_DEFAULTS, ENVIRONMENT).config();

        assertThat(config)
                .isEqualTo(new Config(
                        EngineKind.REACTIVE,
                        null,
                        List.of(new ListenerConfig(
                                new InetSocketAddress(InetAddress.ofLiteral("0.0.0.0"), 81),
                                List.of(),
                                false,
                                null,
                                false)),
                        new InetSocketAddress(InetAddress.ofLiteral("127.0.0.1"), 82),
                        new Secret("sesame"),
                        null,
                        List.of(new Cidr(InetAddress.ofLiteral("10.0.0.0"), 8)),
                        "X-Priority",
                        null,
                        new Config.Drain(ofSeconds(1), ofSeconds(2)),
                        new Config.AccessLog.File(Path.of("access.log").toAbsolutePath()),
                        null,
                        new Config.Store(new Secret("redis://cache:6379"), "a${b}"),
                        new Config.Threads.Platform(3, 4, 5),
                        new Config.Clients(6, 7168, 8, ofSeconds(9), ofSeconds(10), 11, ofSeconds(12), 13),
                        new Config.Spill(Path.of(System.getProperty("java.io.tmpdir")), 1L << 30),
                        false,
                        HeaderRules.NONE,
                        HeaderRules.NONE,
                        null,
                        config.pools(),
                        config.routes()));
        assertThat(config.pools().keySet()).containsExactly("shop", "null");
    }

    @Test
    void readsAPool() throws Exception {
        LimitSpec fleet = LimitSpec.builder(Policy.GRADIENT).scope(Scope.FLEET).build();

        assertThat(ConfigFile.read(NO_DEFAULTS, ENVIRONMENT).config().pools().get("shop"))
                .isEqualTo(new PoolConfig(
                        "shop",
                        List.of(
                                new ServerUrl(false, false, "10.0.0.1", 8080),
                                new ServerUrl(true, true, "shop.internal", 443)),
                        PoolConfig.ServerProtocol.HTTP1,
                        PoolConfig.Balance.ROUND_ROBIN,
                        PoolConfig.HostHeader.SERVER,
                        new PoolConfig.Timeouts(ofSeconds(14), ofSeconds(15), ofSeconds(16)),
                        new PoolConfig.Buffer(0, 0),
                        PoolConfig.OnDisconnect.CANCEL,
                        new PoolConfig.Idle(17, ofSeconds(18)),
                        new PoolConfig.Retry(19, 0.2, 21),
                        new PoolConfig.Health("/up?deep=1", null, null, ofSeconds(22)),
                        new PoolConfig.Eject(23, ofSeconds(24)),
                        ofSeconds(25),
                        null,
                        new LimitConfig(
                                fleet,
                                new FairBy.Header("X-Tenant", false),
                                LimitConfig.HoldStreams.TRUE,
                                OptionalInt.empty())));
    }

    @Test
    void readsRoutes() throws Exception {
        LimitSpec bulkhead =
                LimitSpec.builder(Policy.BULKHEAD).maxConcurrent(26).build();

        assertThat(ConfigFile.read(NO_DEFAULTS, ENVIRONMENT).config().routes())
                .extracting(
                        RouteConfig::name,
                        RouteConfig::host,
                        RouteConfig::path,
                        RouteConfig::methods,
                        RouteConfig::stripPrefix,
                        RouteConfig::pool,
                        RouteConfig::priority,
                        RouteConfig::limit)
                .containsExactly(
                        tuple(
                                "GET,PUT *.example.com/größe",
                                List.of("*.example.com"),
                                "/größe",
                                Set.of("GET", "PUT"),
                                true,
                                PoolWeights.only("shop"),
                                Priority.LOW,
                                new LimitConfig(
                                        bulkhead,
                                        new FairBy.ClientIp(),
                                        LimitConfig.HoldStreams.FALSE,
                                        OptionalInt.empty())),
                        tuple("404", List.of(), "/", Set.of(), false, PoolWeights.only("null"), Priority.NORMAL, null));
    }

    @Test
    void onePoolGetsEveryRequest() throws Exception {
        assertThat(ConfigFile.parse(Yaml.POOL).routes())
                .isEqualTo(ConfigFile.parse(Yaml.POOL + "routes: [{name: /, path: /, pool: app}]")
                        .routes());
    }

    @Test
    void aMadeUpNameNeverTakesAChosenOne() throws Exception {
        Config config = ConfigFile.parse(Yaml.POOL + "routes: [{path: /a}, {path: /b, name: /a}]");

        assertThat(config.routes()).extracting(RouteConfig::name).containsExactly("/a (2)", "/a");
    }

    @Test
    void eitherBoundOfThePlatformThreadsMayBeSetAlone() throws Exception {
        assertThat(ConfigFile.parse(Yaml.POOL + "threads: {kind: platform, max: 2}")
                        .threads())
                .isEqualTo(new Config.Threads.Platform(2, 2, 100));
        assertThat(ConfigFile.parse(Yaml.POOL + "threads: {kind: platform, core: 40}")
                        .threads())
                .isEqualTo(new Config.Threads.Platform(40, 40, 100));
    }

    @Test
    void whatIsPrintedReadsTheSame() throws Exception {
        Reading first = ConfigFile.read(NO_DEFAULTS, ENVIRONMENT);
        Reading second = ConfigFile.read(first.yaml(), ENVIRONMENT);

        assertThat(second.config()).isEqualTo(first.config());
        assertThat(second.yaml()).isEqualTo(first.yaml());
    }

    @Test
    void inWhatIsPrintedOneWordStillSwitchesThePolicy() throws Exception {
        String printed = Yaml.read("pools: {app: {servers: 9000, limit: {policy: bulkhead, max-concurrent: 4}}}")
                .yaml();

        Config switched = ConfigFile.parse(printed.replace("bulkhead", "semaphore"));

        assertThat(switched.pools().get("app").limit().spec().queueSize()).isEqualTo(4096);
    }

    @Test
    void serversOnTheCommandLineMakeOnePool() throws Exception {
        Config config = new ServerFlags(List.of("9000", "https://b"), new Overrides("Reactive", "0", "0")).load();

        assertThat(config.engine()).isEqualTo(EngineKind.REACTIVE);
        assertThat(config.pools().get("default").servers()).hasToString("[http://127.0.0.1:9000, https://b:443]");
        assertThat(config.pools().get("default").limit().spec().policy()).isEqualTo(Policy.GRADIENT);
    }

    @Test
    void aMistakeInAFlagNamesTheFlag() {
        assertThatThrownBy(new ServerFlags(List.of("ftp://a"), new Overrides("lom", null, null))::load)
                .hasMessageContaining("--engine: 'lom' is not known; did you mean 'loom'?")
                .hasMessageContaining("--to: 'ftp://a' must start with http://");
    }
}
