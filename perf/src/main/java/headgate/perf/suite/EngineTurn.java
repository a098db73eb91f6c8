package headgate.perf.suite;

import headgate.perf.rig.Headgate;
import headgate.perf.rig.Lab;
import java.io.IOException;
import java.net.URI;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import tools.jackson.databind.JsonNode;

/** One engine with every policy. Each round has pools of its own, so that no gradient starts with what it learned. */
record EngineTurn(String name, Headgate gateway) implements OverloadTurn {
    private static final List<String> POLICIES = List.of("none", "bulkhead", "semaphore", "gradient");

    /** The optimising compiler would take a core for the whole suite, and starve the load on a small machine. */
    private static final String QUICK_COMPILER = "-XX:TieredStopAtLevel=1";

    static EngineTurn start(Lab lab, String engine, List<URI> services, int rounds)
            throws IOException, InterruptedException {
        Headgate gateway = Headgate.start(lab, engine, yaml(keys(engine), services, rounds), QUICK_COMPILER);
        gateway.status();
        return new EngineTurn(engine, gateway);
    }

    static List<LaneKey> keys(String engine) {
        return Upset.ALL.stream()
                .flatMap(upset -> POLICIES.stream()
                        .map(policy -> new LaneKey(engine, upset, policy, Upset.fixedLimit(upset.before()))))
                .toList();
    }

    @Override
    public List<LaneKey> keys() {
        return keys(name);
    }

    @Override
    public URI entrance(LaneKey key, int round) {
        return gateway.proxy().uri().resolve("/" + pool(key, round));
    }

    @Override
    public Function<LaneKey, Optional<Integer>> limits(int round) throws IOException {
        gateway.proxy().child().checkAlive();
        JsonNode pools = gateway.status().path("pools");
        return key -> key.policy().equals("none")
                ? Optional.empty()
                : Optional.of(
                        pools.path(pool(key, round)).path("limit").path("limit").asInt());
    }

    @Override
    public void close() {
        gateway.close();
    }

    private static String yaml(List<LaneKey> keys, List<URI> services, int rounds) {
        StringBuilder pools =
                new StringBuilder("pools:\n  warm-up: {servers: ['%s']}\n".formatted(services.getFirst()));
        StringBuilder routes = new StringBuilder("routes:\n");
        for (int round = 0; round < rounds; round++) {
            for (int i = 0; i < keys.size(); i++) {
                String pool = pool(keys.get(i), round);
                String protocol = keys.get(i).upset().isGrpc() ? "http2" : "http1";
                pools.append("  %s: {servers: ['%s'], protocol: %s, limit: {%s}}\n"
                        .formatted(pool, services.get(i), protocol, limit(keys.get(i))));
                routes.append("  - {path: /%s, pool: %s}\n".formatted(pool, pool));
            }
        }
        return pools + routes.toString() + "  - {path: /, pool: warm-up}\n";
    }

    /** The gradient is told nothing of the service. */
    private static String limit(LaneKey key) {
        return key.policy().equals("gradient")
                ? "policy: gradient"
                : "policy: %s, max-concurrent: %d, hold-streams: %b"
                        .formatted(key.policy(), key.limit(), key.upset().streams());
    }

    private static String pool(LaneKey key, int round) {
        return key.name() + "-" + round;
    }
}
