package headgate.core.gateway;

import static java.util.Objects.requireNonNull;

import headgate.core.call.Arrival;
import headgate.core.call.ClientConnection;
import headgate.core.call.ConnectionLimit;
import headgate.core.call.ProxyCall;
import headgate.core.call.RateLimit;
import headgate.core.call.RefusedHead;
import headgate.core.call.RequestLimit;
import headgate.core.call.RouteRules;
import headgate.core.call.Snapshot;
import headgate.core.call.Traffic;
import headgate.core.config.Config;
import headgate.core.config.ConfigChanges;
import headgate.core.config.ConfigException;
import headgate.core.config.ConfigSource;
import headgate.core.config.RestartKeys;
import headgate.core.http.ErrorPage;
import headgate.core.http.Reason;
import headgate.core.http.RequestHead;
import headgate.core.observe.GatewayStatus;
import headgate.core.tls.Identity;
import headgate.core.upstream.IdleBudget;
import headgate.core.upstream.ServerPool;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;

/** Holds the configuration in force, and opens a {@link ProxyCall} for each request that an engine brings. */
public final class Gateway implements AutoCloseable {
    private final Traffic traffic;
    private final ConnectionLimit connections;
    private final IdleBudget idleBudget;
    private final Reloader reloader;
    private final Dependencies dependencies;
    private final Listeners listeners;
    private volatile Snapshot snapshot;
    private volatile boolean accepting;

    public Gateway(ConfigSource source, Config config, Dependencies dependencies) throws ConfigException {
        this.dependencies = dependencies;
        this.traffic = new Traffic(dependencies.nanoTime());
        this.connections = new ConnectionLimit(traffic);
        this.idleBudget = new IdleBudget(connections::idleAllowed);
        this.listeners = new Listeners(config, this::config, connections);
        this.snapshot = new SnapshotBuilder(config, null, dependencies, idleBudget, traffic.ownDelay()).apply();
        leaveMemoryFor(config);
        this.reloader = new Reloader(source, config, this::switchTo);
    }

    public Config config() {
        return snapshot.config();
    }

    /** In the order of the file. */
    public List<Listener> listeners() {
        return listeners.all();
    }

    /** The call must be closed, on every path. */
    public ProxyCall open(ClientConnection client, RequestHead head) {
        return open(client, head, traffic.arrival());
    }

    /** For a request that has been in the framework's filters since it arrived. */
    public ProxyCall open(ClientConnection client, RequestHead head, Arrival arrival) {
        return new ProxyCall(snapshot, traffic, client, head, arrival);
    }

    /** Counts and logs a request that the engine's parser refused, for which no call is opened. */
    public void refused(ClientConnection client, Reason reason) {
        snapshot.unrouted().ended(RefusedHead.record(client, reason));
    }

    /** Reads the configuration again. It may block. */
    public ReloadResult reload() {
        return reloader.reload();
    }

    public boolean ready() {
        return accepting && !traffic.isDraining();
    }

    public GatewayStatus status() {
        Snapshot current = snapshot;
        Reloader.History history = reloader.history();
        return new GatewayStatus(
                current.config().engine().word(),
                history.generation(),
                history.error(),
                history.at(),
                history.changes(),
                history.failures(),
                traffic.isDraining(),
                connections.open(),
                traffic.calls(),
                traffic.bufferedBytes(),
                traffic.spill().held(),
                new GatewayStatus.Memory(
                        traffic.memory().held(), traffic.memory().max()),
                new GatewayStatus.OwnDelay(
                        traffic.ownDelay().meanNanos(), traffic.ownDelay().isBottleneck()),
                current.pools().entrySet().stream()
                        .map(pool -> poolStatus(current, pool.getKey(), pool.getValue()))
                        .toList(),
                current.routes().stream().map(Gateway::routeStatus).toList());
    }

    @Override
    public void close() {
        snapshot.limits().values().forEach(limit -> limit.limiter().close());
        pools().forEach(ServerPool::retire);
    }

    public Traffic traffic() {
        return traffic;
    }

    public ConnectionLimit connections() {
        return connections;
    }

    /** Reloads if a watched file has changed and then stayed as it is. Call it a few times a second. */
    public void reloadIfChanged() {
        reloader.poll();
    }

    public void portIsOpen() {
        accepting = true;
    }

    public Collection<ServerPool> pools() {
        return snapshot.pools().values();
    }

    /** Applies all of it and returns what changed, or throws and changes nothing. */
    private List<String> switchTo(Config next) throws ConfigException {
        Config running = config();
        List<String> errors = RestartKeys.errors(running, next);
        if (!errors.isEmpty()) {
            throw new ConfigException(errors);
        }
        List<String> changes = new ArrayList<>(ConfigChanges.between(running, next));
        List<List<Identity>> certificates = Listeners.readCertificates(next);
        SnapshotBuilder builder = new SnapshotBuilder(next, snapshot, dependencies, idleBudget, traffic.ownDelay());

        ErrorPage pageBefore = snapshot.errorPage();
        snapshot = builder.apply();
        builder.retireRest();
        leaveMemoryFor(next);
        if (listeners.present(certificates)) {
            changes.add("tls: new certificate");
        }
        if (pageBefore != null && snapshot.errorPage() != null && !pageBefore.equals(snapshot.errorPage())) {
            changes.add("error-page: new text");
        }
        builder.poolsWithNewTls().forEach(pool -> changes.add("pools." + pool + ".tls: new certificates"));
        return List.copyOf(changes);
    }

    private void leaveMemoryFor(Config config) {
        traffic.memory().leaveRoomFor(config.routes().size() + config.pools().size());
    }

    private GatewayStatus.Pool poolStatus(Snapshot current, String name, ServerPool pool) {
        long now = traffic.now();
        List<GatewayStatus.Server> servers = new ArrayList<>();
        for (var server : pool.servers()) {
            boolean ejected = server.isEjected(now);
            servers.add(new GatewayStatus.Server(
                    server.url(),
                    server.isUsable(now),
                    ejected,
                    server.isFailing(),
                    server.inFlight(),
                    server.idleConnections()));
        }
        pool.unresolved()
                .forEach(url -> servers.add(new GatewayStatus.Server(url.toString(), false, false, false, 0, 0)));
        RequestLimit limit = requireNonNull(current.limits().get(Snapshot.poolLimiter(name)));
        return new GatewayStatus.Pool(
                name,
                limit.limiter().status(),
                List.copyOf(servers),
                pool.config().health() != null,
                pool.retries(),
                limit.mostRefused().top());
    }

    private static GatewayStatus.Route routeStatus(RouteRules route) {
        RequestLimit own = route.ownLimit();
        RateLimit rate = route.rateLimit();
        return new GatewayStatus.Route(
                route.config().name(),
                route.config().pool().first(),
                route.config().pool().byName(),
                route.config().priority(),
                own == null ? null : own.limiter().status(),
                own == null ? List.of() : own.mostRefused().top(),
                rate == null ? null : rate.status());
    }
}
