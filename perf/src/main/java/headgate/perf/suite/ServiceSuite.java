package headgate.perf.suite;

import headgate.perf.load.Capacity;
import headgate.perf.load.LimitedService;
import headgate.perf.load.Outcome;
import headgate.perf.load.Target;
import headgate.perf.results.Rounds;
import headgate.perf.results.Service;
import headgate.perf.results.Service.Saturation;
import headgate.perf.rig.Headgate;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;

/**
 * A user's own service. It gets single requests to see that it answers, and evenly spaced ones, never above
 * {@code maxRate} a second, for no more than {@code loadTime} in all.
 */
public record ServiceSuite(UsersService service, double maxRate, Duration loadTime) {
    private static final int ROUNDS = 3;
    private static final List<String> POLICIES = List.of("bulkhead", "semaphore", "gradient");
    private static final Duration WARM_UP = Duration.ofSeconds(3);

    private static final Duration GENERATOR_WARM_UP = Duration.ofMillis(500);

    /** A step with fewer requests than this says nothing. */
    private static final int LEAST_REQUESTS = 10;

    public Duration length() {
        return loadTime.plus(WARM_UP.multipliedBy(6));
    }

    public Service run(Bench bench) throws IOException, InterruptedException {
        service.checkAnswers(Duration.ofNanos((long) (1e9 / maxRate)));
        Ramp ramp = climb(bench.progress());
        if (!ramp.copedWithLightestStep()) {
            throw new IOException(
                    origin() + " left over a tenth of the requests without a good answer in time, even"
                            + " at the lowest rate, so there is no saturation to find. Check the requests, or lower --max-rate");
        }
        Optional<Saturation> saturation = ramp.saturation();
        double rate = saturation
                .map(found -> Math.min(maxRate, 2 * found.perSecond()))
                .orElse(maxRate);
        List<Trial> trials = compare(bench, ramp, rate);
        return new Service(
                origin(),
                maxRate,
                ramp.steps(),
                saturation,
                rate,
                trials.stream().map(Trial::result).toList(),
                flags(trials, ramp));
    }

    private static List<String> flags(List<Trial> trials, Ramp ramp) {
        List<SteadyLoad> loads =
                trials.stream().flatMap(trial -> trial.rounds().stream()).toList();
        List<String> flags = new ArrayList<>();
        Lag.flag(Rounds.of(loads, SteadyLoad::lagMillis).high(), Math.max(5, ramp.usualMillis() / 4))
                .ifPresent(flags::add);
        long failed = loads.stream()
                .mapToLong(load -> load.tally().count(Outcome.FAILED))
                .sum();
        if (failed > 0) {
            flags.add(failed + " requests through Headgate got an error, not a refusal, or lost their connection");
        }
        return flags;
    }

    /** Takes at most two fifths of the time. The first step is sent twice, and counts only once all is warm. */
    private Ramp climb(Progress progress) throws IOException, InterruptedException {
        Duration span = loadTime.multipliedBy(2).dividedBy(5L * (Ramp.MOST_STEPS + 1));
        Ramp ramp = new Ramp(LEAST_REQUESTS * 1e9 / span.toNanos(), maxRate);
        Target target = service.directly();
        progress.step("warming up the generator and the service");
        try (LimitedService standIn = LimitedService.start(Capacity.UNLIMITED)) {
            SteadyLoad.measure(new Target(standIn.uri()), 2000, GENERATOR_WARM_UP, WARM_UP, Duration.ZERO);
        }
        load("while warming up", target, ramp.next().orElseThrow(), span, ramp);
        for (int i = 0; i < Ramp.MOST_STEPS; i++) {
            OptionalDouble rate = ramp.next();
            if (rate.isPresent()) {
                String step = "directly, %.0f requests a second".formatted(rate.getAsDouble());
                progress.step(step);
                ramp.add(load(step, target, rate.getAsDouble(), span, ramp));
            }
        }
        return ramp;
    }

    /** Takes at most three fifths. With no saturation there is no number for a fixed limit to try. */
    private List<Trial> compare(Bench bench, Ramp ramp, double rate) throws IOException, InterruptedException {
        List<String> policies = ramp.saturation().isPresent() ? POLICIES : List.of("gradient");
        Duration span = loadTime.multipliedBy(3).dividedBy(5L * ROUNDS * POLICIES.size() * Headgate.ENGINES.size());
        int engines = bench.engines().size();
        bench.progress()
                .expect(span.multipliedBy((long) ROUNDS * policies.size())
                        .plus(WARM_UP.multipliedBy(2))
                        .multipliedBy(engines));
        List<Headgate> gateways = new ArrayList<>();
        List<Trial> trials = new ArrayList<>();
        try (LimitedService standIn = LimitedService.start(Capacity.UNLIMITED)) {
            for (String engine : bench.engines()) {
                bench.progress().step("warming up " + engine + " on a stand-in");
                Headgate gateway = Headgate.start(bench.lab(), engine, yaml(policies, ramp, standIn.uri()), "");
                gateways.add(gateway);
                FullLoad.run(gateway.proxy().uri().resolve("/warm-up"), WARM_UP);
                for (String policy : policies) {
                    Target target = service.through(gateway.proxy().uri(), "/" + policy);
                    trials.add(new Trial(engine, policy, target, new ArrayList<>()));
                }
            }
            int loadsLeft = ROUNDS * trials.size();
            for (int round = 0; round < ROUNDS; round++) {
                for (Trial trial : Bench.inTurn(trials, round)) {
                    bench.progress().expect(span.multipliedBy(loadsLeft--));
                    String step =
                            "%s with %s, round %d of %d".formatted(trial.engine(), trial.policy(), round + 1, ROUNDS);
                    bench.progress().step(step);
                    trial.rounds().add(load(step, trial.target(), rate, span, ramp));
                    for (Headgate gateway : gateways) {
                        gateway.proxy().child().checkAlive();
                    }
                }
            }
        } finally {
            gateways.forEach(Headgate::close);
        }
        return trials;
    }

    private SteadyLoad load(String step, Target target, double rate, Duration span, Ramp ramp)
            throws IOException, InterruptedException {
        Duration usual = Duration.ofNanos((long) (ramp.usualMillis() * 1e6));
        SteadyLoad load = SteadyLoad.measure(target, rate, span, service.deadline(), usual);
        load.coolDown(span.multipliedBy(2));
        if (load.tally().count(Outcome.OK) < load.tally().total()) {
            service.awaitRecovery(step, span);
        }
        return load;
    }

    /** No retries, so that the service never sees more than the cap. */
    private String yaml(List<String> policies, Ramp ramp, URI standIn) {
        StringBuilder pools = new StringBuilder("pools:\n  warm-up: {servers: ['" + standIn + "']}\n");
        StringBuilder routes = new StringBuilder("routes:\n  - {path: /warm-up, pool: warm-up}\n");
        for (String policy : policies) {
            String limit = policy.equals("gradient")
                    ? ""
                    : ", max-concurrent: " + ramp.saturation().orElseThrow().maxConcurrent();
            pools.append("  %s: {servers: ['%s'], retry: {attempts: 1}, limit: {policy: %s%s}}\n"
                    .formatted(policy, origin(), policy, limit));
            routes.append("  - {path: /%s, strip-prefix: true, pool: %s}\n".formatted(policy, policy));
        }
        return pools.append(routes).toString();
    }

    private String origin() {
        return service.origin().toString();
    }

    private record Trial(String engine, String policy, Target target, List<SteadyLoad> rounds) {
        Service.Trial result() {
            return new Service.Trial(
                    engine,
                    policy,
                    Rounds.of(rounds, SteadyLoad::goodput),
                    Rounds.of(rounds, load -> load.tally().millisAt(50)),
                    Rounds.of(rounds, load -> load.tally().millisAt(99)));
        }
    }
}
