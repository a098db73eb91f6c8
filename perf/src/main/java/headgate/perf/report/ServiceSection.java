package headgate.perf.report;

import headgate.perf.report.Block.Cell;
import headgate.perf.report.Block.Chart;
import headgate.perf.report.Block.Charts;
import headgate.perf.report.Block.Heading;
import headgate.perf.report.Block.Line;
import headgate.perf.report.Block.Paragraph;
import headgate.perf.report.Block.Row;
import headgate.perf.report.Block.Table;
import headgate.perf.report.Block.Warning;
import headgate.perf.results.Service;
import headgate.perf.results.Service.Step;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** Where a user's service saturates, and how it fares behind each engine and policy. */
final class ServiceSection {
    private ServiceSection() {}

    static Section of(Service service) {
        Paragraph finding = new Paragraph(service.origin()
                + service.saturation()
                        .map(found -> " saturates at about %s requests a second. A fixed limit of %d suits it."
                                .formatted(Figures.number(found.perSecond()), found.maxConcurrent()))
                        .orElse(" kept up with the cap of " + Figures.with(service.maxRate(), "requests a second.")));
        Charts charts = new Charts(List.of(
                chart("Answers a second", service, line("answers", service, Step::goodput)),
                chart(
                        "Latency, ms",
                        service,
                        line("p50", service, Step::p50Millis),
                        line("p99", service, Step::p99Millis))));
        List<Block> summary = new ArrayList<>(List.of(
                finding,
                ramp(service),
                new Heading("Through Headgate, at " + Figures.with(service.trialRate(), "requests a second")),
                trials(service)));
        service.flags().forEach(flag -> summary.add(new Warning(flag)));
        List<Block> blocks = new ArrayList<>(summary);
        blocks.add(1, charts);
        return new Section("Service", "Your own service", blocks, summary);
    }

    private static Chart chart(String title, Service service, Line... lines) {
        return new Chart(
                title,
                "requests a second",
                service.ramp().stream().map(Step::rate).toList(),
                List.of(lines),
                service.saturation().map(Service.Saturation::perSecond));
    }

    private static Line line(String name, Service service, Function<Step, Double> y) {
        return new Line(name, service.ramp().stream().map(y).map(Optional::of).toList());
    }

    private static Table ramp(Service service) {
        return new Table(
                List.of("Sent directly", "Answers a second", "p50", "p99", "State"),
                service.ramp().stream()
                        .map(step -> new Row(
                                Figures.with(step.rate(), "a second"),
                                false,
                                List.of(
                                        Figures.bar(step.goodput(), ""),
                                        Figures.bar(step.p50Millis(), "ms"),
                                        Figures.bar(step.p99Millis(), "ms"),
                                        Cell.text(step.saturated() ? "saturated" : "keeping up"))))
                        .toList());
    }

    private static Table trials(Service service) {
        return new Table(
                List.of("Engine and policy", "Answers a second", "p50", "p99"),
                service.trials().stream()
                        .map(trial -> new Row(
                                trial.engine() + ", " + trial.policy(),
                                false,
                                List.of(
                                        Figures.bar(trial.goodput(), ""),
                                        Figures.bar(trial.p50Millis(), "ms"),
                                        Figures.bar(trial.p99Millis(), "ms"))))
                        .toList());
    }
}
