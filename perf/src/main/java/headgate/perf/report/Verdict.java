package headgate.perf.report;

import headgate.perf.results.Overload;
import headgate.perf.results.Results;
import headgate.perf.results.Service;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The engine and policy to use, as far as the suites that ran can tell, and the file that says so. A run that failed
 * has neither.
 */
record Verdict(List<Advice> advice, Optional<String> yaml, Optional<Failure> failure) {
    static final String REPEAT = "A longer run on an idle machine may tell.";

    private static final Set<String> FIXED = Set.of("bulkhead", "semaphore");
    private static final String EXAMPLE_SERVER = "http://127.0.0.1:9000";

    static Verdict of(Results results) {
        Optional<Failure> failure = Failure.of(results);
        if (failure.isPresent()) {
            return new Verdict(List.of(), Optional.empty(), failure);
        }
        Optional<Service> service = results.service();
        Optional<Advice> policy =
                service.map(PolicyAdvice::from).or(() -> results.overload().map(PolicyAdvice::from));
        Optional<String> chosen = policy.flatMap(Advice::choice);
        Optional<Advice> engine = service.flatMap(own -> chosen.flatMap(it -> EngineAdvice.from(own, it)))
                .or(() -> results.overhead().flatMap(EngineAdvice::from));
        return new Verdict(
                Stream.concat(engine.stream(), policy.stream()).toList(),
                chosen.map(it -> yaml(engine.flatMap(Advice::choice), it, results)),
                failure);
    }

    private static String yaml(Optional<String> engine, String policy, Results results) {
        Optional<Service> service = results.service();
        Optional<Integer> fixed = service.flatMap(Service::saturation)
                .map(Service.Saturation::maxConcurrent)
                .or(() -> results.overload().map(Overload::fixedLimit))
                .filter(_ -> FIXED.contains(policy));
        return engine.map(chosen -> "engine: " + word(chosen) + "\n").orElse("")
                + "pools:\n  app:\n"
                + "    servers: [" + quoted(service.map(Service::origin).orElse(EXAMPLE_SERVER)) + "]\n"
                + (fixed.isPresent() && service.isEmpty()
                        ? "    # `headgate perf service` finds your service's number.\n"
                        : "")
                + "    limit: {policy: " + word(policy)
                + fixed.map(number -> ", max-concurrent: " + number).orElse("") + "}";
    }

    private static String word(String text) {
        return text.matches("[a-z]+") ? text : quoted(text);
    }

    /** A results file may be someone else's, and its text must not add keys to the user's configuration. */
    private static String quoted(String text) {
        return "'" + text.replace("'", "''").replace("${", "?{").replaceAll("[^ -~]", "?") + "'";
    }
}
