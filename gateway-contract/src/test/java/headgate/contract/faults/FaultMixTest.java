package headgate.contract.faults;

import static headgate.contract.harness.Waiting.PATIENCE;
import static headgate.contract.harness.Waiting.eventually;
import static headgate.contract.harness.Waiting.inBackground;
import static org.assertj.core.api.Assertions.assertThat;

import headgate.contract.harness.Ballast;
import headgate.contract.harness.Server;
import headgate.contract.harness.TlsContract;
import headgate.contract.harness.Waiting;
import headgate.contract.harness.Wire;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/**
 * Server kills, resets, stalls, client aborts and reloads, all at once and under load. Every request gets one true
 * answer, and nothing is left. With {@code -Dsoak=PT10M} it goes on for that long, and its footprint must stay flat.
 */
class FaultMixTest extends TlsContract {
    private static final long SEED = Long.getLong("seed", 1);
    private static final Duration SOAK = Duration.parse(System.getProperty("soak", "PT0S"));
    private static final Duration SOAK_PAUSE = Duration.ofMillis(200);
    private static final Duration SOAK_SAMPLE = SOAK.dividedBy(20);
    private static final int CALLERS = 24;
    private static final int ROUNDS = 8;
    private static final int REQUESTS_PER_ROUND = 60;

    private final FaultMix mix = new FaultMix();
    private final Random random = new Random(SEED);
    private final List<Footprint> footprints = new ArrayList<>();
    private volatile boolean over;

    @Test
    void plain() {
        run(List.of(), caller -> new Caller.Http1(() -> Wire.to(proxyPort)));
    }

    @Test
    void withTlsAndHttp2() {
        install(AUTHORITY.issue("gateway"));
        run(
                List.of(TLS),
                caller -> caller % 2 == 0
                        ? new Caller.Http1(() -> Wire.to(proxyPort, AUTHORITY.client("http/1.1")))
                        : new Caller.Http2(() -> Wire.to(proxyPort, AUTHORITY.client("h2"))));
    }

    private void run(List<String> fixed, IntFunction<Caller> callers) {
        List<Server> pool = List.of(server, newServer(), newServer());
        pool.forEach(each -> each.answer(mix::serve));
        start(settings(fixed, pool));
        List<CompletableFuture<Caller>> load = IntStream.range(0, CALLERS)
                .mapToObj(number -> inBackground(() -> call(callers.apply(number), number)))
                .toList();
        try {
            disturb(fixed, pool);
        } finally {
            over = true;
        }
        load.forEach(caller -> assertThat(caller).succeedsWithin(PATIENCE.multipliedBy(2)));

        System.out.printf("%s, seed %d: %s%n", engineName(), SEED, mix.outcomes());
        assertThat(mix.lies).isEmpty();
        assertThat(mix.outcomes()).containsKeys("served", "cut", "left");
        if (SOAK.isPositive()) {
            Footprint.assertFlat(footprints);
        }
    }

    private Caller call(Caller caller, int number) {
        Random own = new Random(SEED * CALLERS + number);
        try (caller) {
            for (long id = number; !over; id += CALLERS) {
                mix.playOne(caller, id, own);
                if (SOAK.isPositive()) {
                    Waiting.pause(SOAK_PAUSE);
                }
            }
        }
        return caller;
    }

    /** Each round kills a server, reloads, and brings the server back. Some then make memory short. */
    private void disturb(List<String> fixed, List<Server> pool) {
        Instant began = Instant.now();
        Duration nextSample = SOAK_SAMPLE;
        for (int round = 0;
                mix.lies.isEmpty() && (round < ROUNDS || since(began).compareTo(SOAK) < 0);
                round++) {
            Server victim = pool.get(random.nextInt(pool.size()));
            awaitRequests();
            mix.kill(victim);
            awaitRequests();
            reload(settings(fixed, pool));
            awaitRequests();
            victim.start();
            if (round % 4 == 1) {
                mix.whileMemoryIsShort(this::awaitRequestsInShortMemory);
            }
            if (SOAK.isPositive() && since(began).compareTo(nextSample) >= 0) {
                footprints.add(Footprint.now());
                System.out.printf(
                        "%s at %d s, %d requests: %s%n",
                        engineName(), since(began).toSeconds(), mix.played(), footprints.getLast());
                nextSample = nextSample.plus(SOAK_SAMPLE);
            }
        }
    }

    private void awaitRequestsInShortMemory() {
        try (var _ = new Ballast(running.gateway())) {
            awaitRequests();
            awaitRequests();
        }
    }

    private void awaitRequests() {
        long enough = mix.played() + REQUESTS_PER_ROUND / 3;
        eventually(() -> assertThat(mix.played()).isGreaterThanOrEqualTo(enough));
    }

    private String[] settings(List<String> fixed, List<Server> pool) {
        String timeout = FaultMix.TIMEOUT.toMillis() + "ms";
        List<String> settings = new ArrayList<>(fixed);
        settings.addAll(List.of(
                serversAre(pool.subList(random.nextInt(2), pool.size()).toArray(Server[]::new)),
                "clients.stall-timeout: " + timeout,
                "pools.app.timeouts.response: " + timeout,
                "pools.app.timeouts.stall: " + timeout,
                "pools.app.eject: {after-failures: 5, for: 200ms}",
                "pools.app.balance: " + oneOf("least-requests", "round-robin"),
                "pools.app.on-client-disconnect: " + oneOf("hold", "cancel"),
                "pools.app.limit.policy: " + oneOf("bulkhead", "semaphore", "gradient", "none"),
                "pools.app.limit.max-concurrent: " + oneOf("12", "16", "24"),
                "pools.app.limit.queue: {size: 8, timeout: 300ms}",
                "routes: [{path: /limited, pool: app, priority: high, limit: {policy: semaphore, max-concurrent: "
                        + oneOf("4", "8") + "}}, {path: /, pool: app}]"));
        return settings.toArray(String[]::new);
    }

    private String oneOf(String... choices) {
        return choices[random.nextInt(choices.length)];
    }

    private static Duration since(Instant time) {
        return Duration.between(time, Instant.now());
    }
}
