package headgate.core.upstream;

import headgate.core.config.ConfigException;
import headgate.core.config.PoolConfig;
import headgate.core.config.ServerUrl;
import headgate.core.tls.ClientTls;
import java.lang.System.Logger.Level;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.DoubleSupplier;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** The servers behind one pool name. It outlasts reloads, and with it their counts, health and connections. */
public final class ServerPool {
    private static final System.Logger LOG = System.getLogger(ServerPool.class.getName());

    /** New settings for a pool, with everything that can fail or block already done. */
    public record Update(
            PoolConfig config, @Nullable ClientTls tls, boolean tlsChanged, Map<String, List<InetAddress>> addresses) {}

    private final LongSupplier clock;
    private final NameLookup names;
    private final IdleBudget idleBudget;
    private final Balancer balancer;
    private final RetryBudget retries;
    private final PerServerCap cap;

    private volatile PoolConfig config;
    private volatile @Nullable ClientTls tls;
    private volatile List<Server> servers = List.of();
    private volatile Map<String, List<InetAddress>> addresses = Map.of();
    private boolean retired;

    /** The pool has no servers until an update is applied. */
    public ServerPool(
            PoolConfig config, LongSupplier nanoTime, NameLookup names, IdleBudget idleBudget, DoubleSupplier random) {
        this.idleBudget = idleBudget;
        this.config = config;
        this.clock = nanoTime;
        this.names = names;
        this.balancer = new Balancer(random);
        this.cap = new PerServerCap(this, nanoTime);
        this.retries = new RetryBudget(nanoTime.getAsLong());
    }

    public Update prepare(PoolConfig next) throws ConfigException {
        ClientTls current = tls;
        ClientTls read = next.servers().stream().anyMatch(ServerUrl::secure) ? ClientTls.read(next.tls()) : null;
        boolean comparable = read != null && current != null;
        boolean same = read != null && current != null && read.hasSameMaterial(current);
        return new Update(next, same ? current : read, comparable && !same, lookUp(next));
    }

    public synchronized void apply(Update update) {
        long now = clock.getAsLong();
        config = update.config;
        tls = update.tls;
        setAddresses(update.addresses, now);
        if (config.health() == null) {
            servers.forEach(server -> server.checked(true, now));
        }
    }

    /** Looks the servers' names up again. It blocks. */
    public void refreshAddresses() {
        PoolConfig asked = config;
        Map<String, List<InetAddress>> found = lookUp(asked);
        synchronized (this) {
            if (retired || !asked.equals(config)) {
                return;
            }
            List<Server> before = servers;
            setAddresses(found, clock.getAsLong());
            if (!before.equals(servers)) {
                LOG.log(Level.INFO, () -> "Pool " + asked.name() + " has new addresses: " + servers.size() + " in all");
            }
        }
    }

    /** For a pool that a reload removed. Calls that are under way still use it, but no connection is kept. */
    public synchronized void retire() {
        retired = true;
        servers.forEach(server -> server.endpoints().forEach(Endpoint::retire));
    }

    public PoolConfig config() {
        return config;
    }

    public List<Server> servers() {
        return servers;
    }

    /** The URLs whose names have no address yet. */
    public List<ServerUrl> unresolved() {
        Map<String, List<InetAddress>> known = addresses;
        return config.servers().stream()
                .filter(url -> url.socket() == null
                        && known.getOrDefault(url.host(), List.of()).isEmpty())
                .toList();
    }

    public PerServerCap cap() {
        return cap;
    }

    public long retries() {
        return retries.granted();
    }

    /** The server for a call's first attempt, or null if none is healthy. */
    public @Nullable Server choose(long now) {
        retries.called();
        return balancer.choose(servers, List.of(), config, now);
    }

    /** A server that the call has not tried, or null if there is none or the budget is spent. */
    public @Nullable Server chooseForRetry(List<Server> tried, long now) {
        Server other = balancer.choose(servers, tried, config, now);
        return other != null && retries.tryRetry(config.retry(), now) ? other : null;
    }

    @Nullable
    Server chooseAmong(List<Server> some, List<Server> tried, long now) {
        return balancer.choose(some, tried, config, now);
    }

    /** Notes an attempt that ended in a 502 or 504 of the gateway's own. */
    public void failed(Server server, long now) {
        ejectAfter(server.failed(), server, now);
    }

    /** Notes a response whose body the server did not finish. */
    public void cutBody(Server server, long now) {
        ejectAfter(server.cutBody(), server, now);
    }

    private void ejectAfter(int inARow, Server server, long now) {
        PoolConfig.Eject eject = config.eject();
        if (eject.afterFailures() > 0 && inARow >= eject.afterFailures()) {
            eject(server, now + eject.duration().toNanos(), now);
        }
    }

    /** At most half the pool is out at once: when more fail, the cause is hardly in the servers. */
    private synchronized void eject(Server server, long until, long now) {
        long out = servers.stream().filter(each -> each.isEjected(now)).count();
        if (!server.isEjected(now) && out < servers.size() / 2) {
            server.eject(until);
            LOG.log(Level.WARNING, () -> "Pool " + config.name() + " ejected " + server.url() + " after failures");
        }
    }

    /** Notes a check that ended in time. A null fault is a pass. */
    void checked(Server server, @Nullable String fault) {
        server.signsOfLife.checkEnded(fault == null, clock.getAsLong());
        judge(server, fault);
    }

    /** A check may wait behind real requests. If those are answered, it says nothing against the server. */
    void checkTimedOut(Server server, String fault) {
        boolean onlyBusy = server.signsOfLife.excuseTimeout(server.inFlight() > 0, clock.getAsLong());
        judge(server, onlyBusy ? null : fault);
    }

    private void judge(Server server, @Nullable String fault) {
        if (config.health() != null && server.checked(fault == null, clock.getAsLong())) {
            String news = fault == null ? " is healthy again" : " is unhealthy: " + fault;
            LOG.log(
                    fault == null ? Level.INFO : Level.WARNING,
                    () -> "Pool " + config.name() + ": " + server.url() + news);
        }
    }

    private void setAddresses(Map<String, List<InetAddress>> found, long now) {
        addresses = found;
        servers = ServerList.update(servers, config, tls, found, idleBudget, now);
    }

    /** A name that fails keeps its last addresses, so that an outage of DNS is not one of the service. */
    private Map<String, List<InetAddress>> lookUp(PoolConfig pool) {
        Map<String, List<InetAddress>> before = addresses;
        Map<String, List<InetAddress>> found = new HashMap<>();
        for (ServerUrl url : pool.servers()) {
            if (url.socket() != null) {
                continue;
            }
            found.computeIfAbsent(url.host(), host -> {
                try {
                    return names.addresses(host);
                } catch (UnknownHostException _) {
                    if (!before.containsKey(host)) {
                        LOG.log(Level.WARNING, () -> "Pool " + pool.name() + ": " + host + " has no address yet");
                    }
                    return before.getOrDefault(host, List.of());
                }
            });
        }
        return Map.copyOf(found);
    }
}
