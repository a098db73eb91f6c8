package headgate.core.process;

import headgate.core.admin.AdminPort;
import headgate.core.call.Traffic;
import headgate.core.config.Config;
import headgate.core.config.ConfigException;
import headgate.core.config.ConfigSource;
import headgate.core.gateway.Dependencies;
import headgate.core.gateway.Engine;
import headgate.core.gateway.Gateway;
import headgate.core.gateway.ProxyPort;
import headgate.core.metrics.Telemetry;
import headgate.core.upstream.NameLookup;
import headgate.limits.LeaseStore;
import headgate.limits.LeaseStoreProvider;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.net.BindException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.ServiceLoader;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A gateway with its ports open, from its start to the end of its drain. */
public final class RunningGateway implements AutoCloseable {
    private static final System.Logger LOG = System.getLogger(RunningGateway.class.getName());

    /** Also the least time that a request gets to turn up which was already on its way when the port closed. */
    private static final Duration DRAIN_POLL = Duration.ofMillis(100);

    private interface Binding<T> {
        T bind() throws IOException, ConfigException;
    }

    private final Deque<Runnable> closers;
    private final Gateway gateway;
    private final AdminPort admin;
    private final ProxyPort proxy;
    private final InetSocketAddress proxyAddress;
    private final AtomicBoolean draining = new AtomicBoolean();
    private final CountDownLatch ended = new CountDownLatch(1);

    private RunningGateway(ConfigSource source, Config config, Engine engine, Deque<Runnable> closers)
            throws IOException, ConfigException {
        this.closers = closers;
        Telemetry telemetry = new Telemetry();
        closers.push(telemetry::close);
        LeaseStore store = openStore(config.store());
        if (store != null) {
            closers.push(store::close);
        }
        Gateway started =
                new Gateway(source, config, new Dependencies(telemetry, System::nanoTime, NameLookup.SYSTEM, store));
        gateway = started;
        closers.push(gateway::close);
        telemetry.watch(gateway::status, gateway.traffic()::callsStarted);
        admin = bind("--admin or `admin:`", config::admin, () -> AdminPort.start(started, telemetry));
        closers.push(admin::close);
        String listenKeys = config.listeners().size() == 1 ? "--listen or `listen:`" : "`listen:`";
        proxy = bind(listenKeys, () -> firstUnbound(started), () -> engine.start(started));
        closers.push(proxy::close);
        proxyAddress = proxy.address();
        closers.push(new DelayProbe(gateway.traffic(), proxy)::close);
        closers.push(new Upkeep(gateway)::close);
    }

    /**
     * Opens both ports.
     *
     * @throws IOException with a message for the operator; nothing is left running
     */
    public static RunningGateway start(ConfigSource source, Config config, Engine engine)
            throws IOException, ConfigException {
        RunningGateway running = open(source, config, engine);
        running.gateway.portIsOpen();
        return running;
    }

    /** Starts as the process's own gateway: it takes the signals before it says that it is ready. */
    public static RunningGateway startWithSignals(ConfigSource source, Config config, Engine engine)
            throws IOException, ConfigException {
        RunningGateway running = open(source, config, engine);
        running.handleSignals();
        running.gateway.portIsOpen();
        return running;
    }

    private static RunningGateway open(ConfigSource source, Config config, Engine engine)
            throws IOException, ConfigException {
        Deque<Runnable> closers = new ArrayDeque<>();
        try {
            return new RunningGateway(source, config, engine, closers);
        } catch (IOException | ConfigException | RuntimeException e) {
            closers.forEach(Runnable::run);
            throw e;
        }
    }

    public Gateway gateway() {
        return gateway;
    }

    public InetSocketAddress proxyAddress() {
        return proxyAddress;
    }

    public InetSocketAddress adminAddress() {
        return admin.address();
    }

    /** SIGHUP reloads. SIGTERM and SIGINT drain, and a second one ends the drain at once. */
    private void handleSignals() {
        Signals.handleHangUp(gateway::reload);
        Runnable stop = () -> {
            if (draining.get()) {
                close();
            } else {
                drain();
            }
        };
        Signals.handle("TERM", stop);
        Signals.handle("INT", stop);
    }

    /** Lets running and queued calls finish, for at most {@code drain.timeout} after its delay, and then closes. */
    public void drain() {
        if (!draining.compareAndSet(false, true)) {
            return;
        }
        Config.Drain drain = gateway.config().drain();
        Traffic traffic = gateway.traffic();
        traffic.enter(Traffic.Stage.WARNING);
        LOG.log(Level.INFO, () -> "Draining, with " + underWay() + " requests under way");
        try {
            if (!endsWithin(drain.delay())) {
                traffic.enter(Traffic.Stage.REFUSING);
                proxy.stopAccepting();
                awaitCalls(traffic, drain.timeout());
            }
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        } finally {
            close();
        }
    }

    private void awaitCalls(Traffic traffic, Duration timeout) throws InterruptedException {
        long deadline = traffic.now() + timeout.toNanos();
        while (!endsWithin(DRAIN_POLL) && underWay() > 0) {
            if (traffic.now() - deadline >= 0) {
                LOG.log(Level.WARNING, () -> "Cutting off " + underWay() + " requests at drain.timeout");
                return;
            }
        }
    }

    private int underWay() {
        return Math.max(proxy.openRequests(), gateway.traffic().calls());
    }

    private boolean endsWithin(Duration time) throws InterruptedException {
        return ended.await(time.toNanos(), TimeUnit.NANOSECONDS);
    }

    public void awaitEnd() throws InterruptedException {
        ended.await();
    }

    /** Ends at once, cutting off whatever is under way. Safe to repeat. */
    @Override
    public synchronized void close() {
        try {
            while (!closers.isEmpty()) {
                closers.pop().run();
            }
        } finally {
            ended.countDown();
        }
    }

    private static @Nullable LeaseStore openStore(Config.@Nullable Store store) throws ConfigException {
        if (store == null) {
            return null;
        }
        return ServiceLoader.load(LeaseStoreProvider.class)
                .findFirst()
                .orElseThrow(() -> new ConfigException("store: fleet-redis is not on the class path"))
                .open(URI.create(store.url().reveal()), store.namespace());
    }

    /** An engine binds the listeners in order, and stops at one that fails. */
    private static InetSocketAddress firstUnbound(Gateway gateway) {
        return gateway.listeners().stream()
                .filter(listener -> !listener.isBound())
                .findFirst()
                .orElseThrow()
                .address();
    }

    private static <T> T bind(String keys, Supplier<InetSocketAddress> failed, Binding<T> binding)
            throws IOException, ConfigException {
        try {
            return binding.bind();
        } catch (BindException e) {
            InetSocketAddress address = failed.get();
            String where = address.getHostString() + ":" + address.getPort();
            throw new IOException(
                    "cannot open " + where + " (" + e.getMessage() + "); choose another address with " + keys
                            + " in the file",
                    e);
        }
    }
}
