package headgate.spring;

import headgate.limits.FleetStatus;
import headgate.limits.GradientStatus;
import headgate.limits.Limiter;
import headgate.limits.LimiterStatus;
import headgate.limits.Policy;
import headgate.limits.Refusal;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.Timer;
import java.time.Duration;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.function.ToDoubleFunction;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** One limit's meters. They have the gateway's names and buckets, and the limit's name as their pool. */
final class LimitMeters {
    private static final String PREFIX = "headgate.";
    private static final Duration[] BUCKETS = LongStream.of(
                    1, 2, 5, 10, 25, 50, 100, 250, 500, 1_000, 2_500, 5_000, 10_000, 30_000, 60_000)
            .mapToObj(Duration::ofMillis)
            .toArray(Duration[]::new);

    private final MeterRegistry registry;
    private final Limiter limiter;
    private final Tags tags;
    private final List<Counter> byClass;
    private final Map<Refusal, Counter> refusals = new EnumMap<>(Refusal.class);
    private final Counter serverErrors;
    private final Counter abandoned;
    private final Timer duration;
    private final Timer latency;
    private final Timer queueWait;

    static void bind(NamedLimit limit, MeterRegistry registry) {
        LimitMeters meters = new LimitMeters(limit, registry);
        meters.watchLimiter();
        limit.listeners.add(meters::count);
    }

    private LimitMeters(NamedLimit limit, MeterRegistry registry) {
        this.registry = registry;
        limiter = limit.limiter;
        tags = Tags.of("pool", limit.name);
        byClass = Stream.of("none", "1xx", "2xx", "3xx", "4xx", "5xx")
                .map(code -> counter("requests", "Requests that ended, by class of status.", "code", code))
                .toList();
        for (Refusal refusal : Refusal.values()) {
            refusals.put(refusal, counter("refusals", "Requests that were refused.", "reason", Words.of(refusal)));
        }
        serverErrors = counter("server.errors", "Requests that the application answered with a 5xx.");
        abandoned = counter("requests.abandoned", "Requests whose client left first.");
        duration = timer("request.duration", "The whole time of answered requests.");
        latency = timer("server.latency", "From admission to the response head.");
        queueWait = timer("queue.wait", "The wait for a permit.");
    }

    private void count(LimitedRequest.Ending request) {
        byClass.get(Math.min(request.status() / 100, byClass.size() - 1)).increment();
        if (request.refusal() != null) {
            Objects.requireNonNull(refusals.get(request.refusal())).increment();
        } else if (request.abandoned()) {
            abandoned.increment();
        } else if (request.status() >= 500) {
            serverErrors.increment();
        }
        // Quick refusals would make an overloaded application look fast.
        if (request.latencyNanos() >= 0) {
            duration.record(request.totalNanos(), TimeUnit.NANOSECONDS);
            latency.record(request.latencyNanos(), TimeUnit.NANOSECONDS);
        }
        if (request.refusal() == null || request.queuedNanos() > 0) {
            queueWait.record(request.queuedNanos(), TimeUnit.NANOSECONDS);
        }
    }

    private void watchLimiter() {
        LimiterStatus first = limiter.status();
        Gauge.builder(PREFIX + "limit.policy", () -> 1)
                .description("Always 1; the labels name the policy and mode.")
                .tags(tags.and("policy", Words.of(first.policy()), "mode", Words.of(first.mode())))
                .register(registry);
        if (first.policy() != Policy.NONE) {
            gauge("limit", "How many requests may be in flight.", LimiterStatus::limit);
        }
        gauge("in.flight", "Requests that hold a permit.", LimiterStatus::inFlight);
        gauge("streaming", "Requests in flight whose answer is flowing in pieces.", LimiterStatus::streaming);
        gauge("parked", "Open requests that are idle, and so not in flight.", LimiterStatus::parked);
        gauge("queued", "Requests that wait for a permit.", LimiterStatus::queued);
        gauge("limit.at.ceiling", "1 while a gradient refuses at max-concurrent.", now -> now.atCeiling() ? 1 : 0);
        total("limit.admitted", "Permits given.", LimiterStatus::admitted);
        total("limit.refused", "Requests that this limit refused.", LimiterStatus::refused);
        total("limit.would.refuse", "Requests that found the limit full in observe mode.", LimiterStatus::wouldRefuse);
        if (first.gradient() != null) {
            gradient("baseline.seconds", "Latency with no overload.", GradientStatus::baselineNanos);
            gradient("latency.seconds", "Latency now.", GradientStatus::latencyNanos);
        }
        if (first.fleet() != null) {
            fleet("store.up", "0 while the instance runs on fallback-concurrent.", now -> now.connected() ? 1 : 0);
            fleet("limit", "The whole fleet's limit.", FleetStatus::fleetLimit);
            fleet("leased", "Permits that this instance has on lease.", FleetStatus::leased);
            fleet("members", "Instances that hold or want permits.", FleetStatus::members);
        }
    }

    private void gradient(String name, String help, ToDoubleFunction<GradientStatus> nanos) {
        gauge(
                "gradient." + name,
                help,
                now -> now.gradient() == null ? Double.NaN : nanos.applyAsDouble(now.gradient()) / 1e9);
    }

    private void fleet(String name, String help, ToDoubleFunction<FleetStatus> value) {
        gauge("fleet." + name, help, now -> now.fleet() == null ? Double.NaN : value.applyAsDouble(now.fleet()));
    }

    private void gauge(String name, String help, ToDoubleFunction<LimiterStatus> value) {
        Gauge.builder(PREFIX + name, limiter, watched -> value.applyAsDouble(watched.status()))
                .description(help)
                .tags(tags)
                .register(registry);
    }

    private void total(String name, String help, ToDoubleFunction<LimiterStatus> value) {
        FunctionCounter.builder(PREFIX + name, limiter, watched -> value.applyAsDouble(watched.status()))
                .description(help)
                .tags(tags)
                .register(registry);
    }

    private Counter counter(String name, String help, String... moreTags) {
        return Counter.builder(PREFIX + name)
                .description(help)
                .tags(tags.and(moreTags))
                .register(registry);
    }

    private Timer timer(String name, String help) {
        return Timer.builder(PREFIX + name)
                .description(help)
                .tags(tags)
                .serviceLevelObjectives(BUCKETS)
                .register(registry);
    }
}
