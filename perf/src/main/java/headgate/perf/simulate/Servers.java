package headgate.perf.simulate;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import headgate.core.config.ConfigException;
import headgate.core.config.PoolConfig;
import headgate.core.config.yaml.ConfigFile;
import headgate.core.upstream.IdleBudget;
import headgate.core.upstream.NameLookup;
import headgate.core.upstream.Server;
import headgate.core.upstream.ServerPool;
import headgate.limits.Outcome;
import java.util.function.DoubleSupplier;
import java.util.function.LongSupplier;
import java.util.stream.IntStream;

/** The gateway's real balancer, over servers that exist only as numbers. Every contender gets it. */
final class Servers {
    private final ServerPool pool;
    private final LongSupplier clock;

    Servers(int count, LongSupplier clock, DoubleSupplier random) {
        this.clock = clock;
        String urls = IntStream.rangeClosed(1, count)
                .mapToObj(port -> "'http://127.0.0.1:" + port + "'")
                .collect(joining(", "));
        try {
            PoolConfig config = requireNonNull(ConfigFile.parse("pools: {app: {servers: [" + urls + "]}}")
                    .pools()
                    .get("app"));
            pool = new ServerPool(config, clock, NameLookup.SYSTEM, new IdleBudget(() -> 0), random);
            pool.apply(pool.prepare(config));
        } catch (ConfigException e) {
            throw new IllegalStateException(e);
        }
    }

    /** Chooses the server for a call, and returns its index. */
    int enter() {
        Server server = requireNonNull(pool.choose(clock.getAsLong()));
        server.enter();
        return pool.servers().indexOf(server);
    }

    void leave(int index, Outcome outcome, long latencyNanos) {
        Server server = pool.servers().get(index);
        server.exit();
        server.answered(outcome == Outcome.SUCCESS ? 200 : 500);
        if (outcome == Outcome.SUCCESS || outcome == Outcome.TIMED_OUT) {
            server.took(latencyNanos, clock.getAsLong());
        }
    }
}
