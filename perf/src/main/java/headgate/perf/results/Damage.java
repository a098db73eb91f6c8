package headgate.perf.results;

import java.io.IOException;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** Finds what no run could have written in a file that has the right keys, so that it is not drawn as a finding. */
final class Damage {
    private static final double LARGEST_FIGURE = 1e15;
    private static final Set<String> SUITES =
            Set.of("overhead", "overload", "scale", "cores", "threads", "service", "simulation");

    /** A run leaves these lists empty where there was nothing to note, to start or to read. */
    private static final Set<String> MAY_BE_EMPTY =
            Set.of("flags", "notRun", "proxies", "engines", "cpuMicros", "memoryMib");

    private static final Set<String> NEVER_ZERO = Set.of(
            "cores", "deadlineMillis", "fixedLimit", "workMillis", "maxConcurrent", "maxRate", "trialRate", "seeds");

    private Damage() {}

    /** Throws for the first damage, and names its place. {@code tree} is {@code results} as JSON. */
    static void check(Results results, JsonNode tree) throws IOException {
        require(SUITES.stream().anyMatch(tree::has), "it", "holds no suite's results");
        for (var entry : tree.properties()) {
            checkValue(entry.getKey(), entry.getKey(), entry.getValue());
        }
        if (results.overhead().isPresent()) {
            check(results.overhead().get());
        }
        if (results.overload().isPresent()) {
            check(results.overload().get());
        }
        if (results.service().isPresent()) {
            check(results.service().get());
        }
        if (results.cores().isPresent()) {
            alike(
                    "cores.steps",
                    results.cores().get().steps(),
                    "proxies",
                    step -> step.proxies().stream().map(Cores.Throughput::name).toList());
        }
        if (results.scale().isPresent()) {
            alike(
                    "scale.engines",
                    results.scale().get().engines(),
                    "steps",
                    engine -> engine.steps().size());
        }
    }

    private static void checkValue(String place, String key, JsonNode value) throws IOException {
        if (value.isNumber()) {
            double figure = value.doubleValue();
            boolean share = key.endsWith("Percent") || key.equals("percentile") || key.equals("score");
            boolean possible = figure >= 0
                    && figure <= (share ? 100 : LARGEST_FIGURE)
                    && !(figure == 0 && NEVER_ZERO.contains(key));
            require(possible, place, "is " + value.numberValue() + ", which no run can have measured");
        } else if (value.isArray()) {
            require(!value.isEmpty() || MAY_BE_EMPTY.contains(key), place, "is empty");
            Set<String> names = new HashSet<>();
            for (int i = 0; i < value.size(); i++) {
                String name = nameOf(value.get(i));
                require(name.isEmpty() || names.add(name), place, "has " + name + " twice");
                checkValue(place + "." + i, key, value.get(i));
            }
        } else {
            for (var entry : value.properties()) {
                checkValue(place + "." + entry.getKey(), entry.getKey(), entry.getValue());
            }
        }
    }

    /** An experiment's variants have arithmetic, and may share a name. */
    private static String nameOf(JsonNode item) {
        if (item.has("policy")) {
            return item.path("engine").asString() + " with "
                    + item.path("policy").asString();
        }
        return item.has("name") && !item.has("arithmetic") ? item.path("name").asString() : "";
    }

    private static void check(Overhead overhead) throws IOException {
        for (int i = 0; i < overhead.proxies().size(); i++) {
            Overhead.Proxy proxy = overhead.proxies().get(i);
            String place = "overhead.proxies." + i;
            sameRounds(
                    place,
                    overhead.direct().smallPerSecond(),
                    proxy.small().perSecond(),
                    proxy.large().perSecond());
            require(
                    proxy.added().size() == overhead.direct().latency().size(),
                    place + ".added",
                    "has other percentiles than overhead.direct.latency");
        }
    }

    private static void check(Overload overload) throws IOException {
        alike(
                "overload.scenarios",
                overload.scenarios(),
                "runs",
                scenario -> scenario.runs().stream()
                        .map(run -> List.of(run.engine(), run.policy()))
                        .collect(Collectors.toSet()));
        for (int i = 0; i < overload.scenarios().size(); i++) {
            List<Overload.Run> runs = overload.scenarios().get(i).runs();
            String place = "overload.scenarios." + i + ".runs";
            alike(place, runs, "timeline", run -> run.timeline().size());
            alike(place, runs, "p50Millis", run -> run.p50Millis().values().size());
            for (int j = 0; j < runs.size(); j++) {
                Overload.Run run = runs.get(j);
                sameRounds(
                        place + "." + j, run.goodputPercent(), run.p50Millis(), run.p99Millis(), run.refusedPercent());
            }
        }
    }

    private static void check(Service service) throws IOException {
        require(
                service.saturation().isPresent() == service.ramp().stream().anyMatch(Service.Step::saturated),
                "service.saturation",
                "does not agree with service.ramp");
        alike(
                "service.trials",
                service.trials(),
                "goodput",
                trial -> trial.goodput().values().size());
        for (int i = 0; i < service.trials().size(); i++) {
            Service.Trial trial = service.trials().get(i);
            sameRounds("service.trials." + i, trial.goodput(), trial.p50Millis(), trial.p99Millis());
        }
    }

    private static <T> void alike(String place, List<T> items, String key, Function<T, Object> shape)
            throws IOException {
        for (int i = 1; i < items.size(); i++) {
            require(
                    shape.apply(items.get(i)).equals(shape.apply(items.getFirst())),
                    place + "." + i + "." + key,
                    "has other entries than " + place + ".0." + key);
        }
    }

    private static void sameRounds(String place, Rounds... figures) throws IOException {
        long counts = Stream.of(figures)
                .map(rounds -> rounds.values().size())
                .distinct()
                .count();
        require(counts == 1, place, "lacks a round of some of its figures");
    }

    private static void require(boolean holds, String place, String otherwise) throws IOException {
        if (!holds) {
            throw new IOException(place + " " + otherwise);
        }
    }
}
