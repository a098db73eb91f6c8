package headgate.perf.report;

import headgate.perf.results.Results;
import headgate.perf.results.Service;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The engine and policy to use, as far as the suites that ran can tell, and the file that says so. */
record Verdict(List<Advice> advice, Optional<String> yaml) {
    private static final String EXAMPLE_SERVER = "http://127.0.0.1:9000";

    static Verdict of(Results results) {
        Optional<Service> service = results.service();
        Optional<Advice> policy =
                service.flatMap(PolicyAdvice::from).or(() -> results.overload().flatMap(PolicyAdvice::from));
        Optional<Advice> engine = service.flatMap(own -> policy.flatMap(it -> EngineAdvice.from(own, it.choice())))
                .or(() -> results.overhead().flatMap(EngineAdvice::from));
        return new Verdict(
                Stream.concat(engine.stream(), policy.stream()).toList(),
                policy.map(chosen -> yaml(engine, chosen.choice(), results)));
    }

    private static String yaml(Optional<Advice> engine, String policy, Results results) {
        Optional<Service> service = results.service();
        String limit = service.flatMap(Service::saturation)
                .map(Service.Saturation::maxConcurrent)
                .or(() -> results.overload().map(overload -> overload.fixedLimit()))
                .filter(_ -> !policy.equals("gradient"))
                .map(number -> ", max-concurrent: " + number)
                .orElse("");
        return engine.map(chosen -> "engine: " + chosen.choice() + "\n").orElse("")
                + "pools:\n  app:\n"
                + "    servers: ['" + service.map(Service::origin).orElse(EXAMPLE_SERVER) + "']\n"
                + (service.isPresent() ? "    host: server\n" : "")
                + "    limit: {policy: " + policy + limit + "}";
    }
}
