package headgate.perf.suite;

import headgate.perf.load.Capacity;
import headgate.perf.load.LimitedService;
import headgate.perf.results.Rounds;
import headgate.perf.results.Service;
import headgate.perf.results.Service.Saturation;
import headgate.perf.rig.Headgate;
import headgate.perf.rig.Probe;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;

/**
 * A user's own service. It gets one GET to see that it answers, and then evenly spaced ones, never above
 * {@code maxRate} a second, for no more than {@code loadTime} in all.
 */
public record ServiceSuite(URI target, double maxRate, Duration loadTime, Duration deadline) {
    private static final int ROUNDS = 3;
    private static final List<String> POLICIES = List.of("bulkhead", "semaphore", "gradient");
    private static final Duration WARM_UP = Duration.ofSeconds(3);

    /** A step with fewer requests than this says nothing. */
    private static final int LEAST_REQUESTS = 10;

    public Duration length() {
        return loadTime.plus(WARM_UP.multipliedBy(6));
    }

    public Service run(Bench bench) throws IOException, InterruptedException {
        try {
            Probe.get(target, deadline);
        } catch (IOException e) {
            throw new IOException("a first request to " + origin() + " failed, so no load was sent: " + e, e);
        }
        Ramp ramp = climb(bench.progress());
        if (!ramp.wasEverAnswered()) {
            throw new IOException(origin() + " answered nothing within the deadline, even at the lowest rate");
        }
        Optional<Saturation> saturation = ramp.saturation();
        double rate = saturation
                .map(found -> Math.min(maxRate, 2 * found.perSecond()))
                .orElse(maxRate);
        List<Trial> trials = compare(bench, ramp, rate);
        double lag = Rounds.of(
                        trials.stream()
                                .flatMap(trial -> trial.rounds().stream())
                                .toList(),
                        SteadyLoad::lagMillis)
                .high();
        return new Service(
                origin(),
                maxRate,
                ramp.steps(),
                saturation,
                rate,
                trials.stream().map(Trial::result).toList(),
                Lag.flag(lag, Math.max(5, ramp.usualMillis() / 4)).stream().toList());
    }

    /** Takes at most two fifths of the time. */
    private Ramp climb(Progress progress) throws InterruptedException {
        Duration span = loadTime.multipliedBy(2).dividedBy(5L * Ramp.MOST_STEPS);
        Ramp ramp = new Ramp(LEAST_REQUESTS * 1e9 / span.toNanos(), maxRate);
        for (int i = 0; i < Ramp.MOST_STEPS; i++) {
            OptionalDouble rate = ramp.next();
            if (rate.isPresent()) {
                progress.step("directly, %.0f requests a second".formatted(rate.getAsDouble()));
                ramp.add(load(target, rate.getAsDouble(), span, ramp));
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
                    URI uri = URI.create(gateway.proxy().uri() + "/" + policy + pathAndQuery());
                    trials.add(new Trial(engine, policy, uri, new ArrayList<>()));
                }
            }
            int loadsLeft = ROUNDS * trials.size();
            for (int round = 0; round < ROUNDS; round++) {
                for (Trial trial : Bench.inTurn(trials, round)) {
                    bench.progress().expect(span.multipliedBy(loadsLeft--));
                    bench.progress()
                            .step("%s with %s, round %d of %d"
                                    .formatted(trial.engine(), trial.policy(), round + 1, ROUNDS));
                    trial.rounds().add(load(trial.uri(), rate, span, ramp));
                }
            }
            for (Headgate gateway : gateways) {
                gateway.proxy().child().checkAlive();
            }
        } finally {
            gateways.forEach(Headgate::close);
        }
        return trials;
    }

    private SteadyLoad load(URI uri, double rate, Duration span, Ramp ramp) throws InterruptedException {
        Duration usual = Duration.ofNanos((long) (ramp.usualMillis() * 1e6));
        SteadyLoad load = SteadyLoad.measure(uri, rate, span, deadline, usual);
        load.coolDown(span.multipliedBy(2));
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
            pools.append("  %s: {servers: ['%s'], host: server, retry: {attempts: 1}, limit: {policy: %s%s}}\n"
                    .formatted(policy, origin(), policy, limit));
            routes.append("  - {path: /%s, strip-prefix: true, pool: %s}\n".formatted(policy, policy));
        }
        return pools.append(routes).toString();
    }

    private String origin() {
        return target.getScheme() + "://" + target.getRawAuthority();
    }

    private String pathAndQuery() {
        return (target.getRawPath().isEmpty() ? "/" : target.getRawPath())
                + (target.getRawQuery() == null ? "" : "?" + target.getRawQuery());
    }

    private record Trial(String engine, String policy, URI uri, List<SteadyLoad> rounds) {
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
