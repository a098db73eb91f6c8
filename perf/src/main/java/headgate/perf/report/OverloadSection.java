package headgate.perf.report;

import headgate.perf.report.Block.Cell;
import headgate.perf.report.Block.Chart;
import headgate.perf.report.Block.Charts;
import headgate.perf.report.Block.Folded;
import headgate.perf.report.Block.Heading;
import headgate.perf.report.Block.Line;
import headgate.perf.report.Block.Paragraph;
import headgate.perf.report.Block.Row;
import headgate.perf.report.Block.Table;
import headgate.perf.report.Block.Tone;
import headgate.perf.report.Block.Warning;
import headgate.perf.results.Overload;
import headgate.perf.results.Overload.Moment;
import headgate.perf.results.Overload.Run;
import headgate.perf.results.Overload.Scenario;
import headgate.perf.results.Rounds;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** Each policy over time, scenario by scenario. */
final class OverloadSection {
    private OverloadSection() {}

    static Section of(Overload overload) {
        List<Block> blocks = new ArrayList<>();
        blocks.add(new Paragraph(
                ("A healthy service changes at the upright line. Unless a scenario says otherwise, clients"
                                + " give up after %d ms, the service still does their work, and bulkhead and semaphore are set"
                                + " to %d. A request counts at the time when it was sent.")
                        .formatted(overload.deadlineMillis(), overload.fixedLimit())));
        blocks.addAll(overview(overload));
        for (Scenario scenario : overload.scenarios()) {
            blocks.add(new Heading(scenario.name()));
            blocks.add(new Paragraph(scenario.description()));
            scenario.runs().stream()
                    .map(Run::engine)
                    .distinct()
                    .forEach(engine -> blocks.add(charts(scenario, engine, overload.changeAtSecond())));
            blocks.add(new Folded("Figures after the change", table(scenario)));
        }
        List<Block> notes =
                new ArrayList<>(overload.flags().stream().map(Warning::new).toList());
        overload.notRun().orElse(List.of()).forEach(reason -> notes.add(new Paragraph("Not run: " + reason)));
        blocks.addAll(notes);
        List<Block> summary = new ArrayList<>(overview(overload));
        summary.addAll(notes);
        return new Section("Overload", "How each policy protects a service", blocks, summary);
    }

    /** Each policy in each scenario, over both engines' rounds, and then the rivals. */
    static List<Block> overview(Overload overload) {
        List<Scenario> scenarios = overload.scenarios();
        Stream<Row> policies = Contest.of(scenarios.getFirst()).policies().stream()
                .map(policy -> new Row(
                        policy,
                        false,
                        scenarios.stream()
                                .map(scenario -> cell(scenario, policy))
                                .toList()));
        List<Row> rivals = scenarios.stream()
                .flatMap(OverloadSection::rivals)
                .map(rival -> rival.run().engine())
                .distinct()
                .map(name -> new Row(
                        name + ", best limit",
                        false,
                        scenarios.stream()
                                .map(scenario -> rivalCell(scenario, name))
                                .toList()))
                .toList();
        return List.of(
                new Table(
                        Stream.concat(Stream.of("Policy"), scenarios.stream().map(Scenario::name))
                                .toList(),
                        Stream.concat(policies, rivals.stream()).toList()),
                new Paragraph("Answers in time, out of the most that the service could give, with their median"
                        + " latency. Headgate's fixed limits suit the service as it was before the change."
                        + (rivals.isEmpty()
                                ? ""
                                : " A rival's is the best of several, picked afterwards for each scenario, which no"
                                        + " operator could do.")));
    }

    private static Stream<Overload.Rival> rivals(Scenario scenario) {
        return scenario.rivals().orElse(List.of()).stream();
    }

    private static Cell rivalCell(Scenario scenario, String name) {
        return rivals(scenario)
                .map(Overload.Rival::run)
                .filter(run -> run.engine().equals(name))
                .map(run -> cell(scenario, run.goodputPercent(), run.p50Millis()))
                .findFirst()
                .orElse(Cell.text(Figures.NONE));
    }

    private static Cell cell(Scenario scenario, String policy) {
        Contest contest = Contest.of(scenario);
        return cell(
                scenario,
                contest.pooled(policy, Contest.Entry::goodput),
                contest.pooled(policy, Contest.Entry::p50Millis));
    }

    private static Cell cell(Scenario scenario, Rounds goodputPercent, Rounds p50Millis) {
        double goodput = goodputPercent.median();
        double millis = p50Millis.median();
        Tone tone =
                goodput < 70 ? Tone.POOR : goodput < 90 || millis > 2 * scenario.workMillis() ? Tone.FAIR : Tone.GOOD;
        return new Cell(Figures.with(goodput, "%"), Figures.with(millis, "ms"), Double.NaN, tone);
    }

    private static Charts charts(Scenario scenario, String engine, double changeAt) {
        List<Run> runs = scenario.runs().stream()
                .filter(run -> run.engine().equals(engine))
                .toList();
        return new Charts(List.of(
                chart(engine + ": answers in time, a second", runs, changeAt, at -> Optional.of(at.goodput())),
                chart(
                        engine + ": median latency, ms",
                        runs,
                        changeAt,
                        at -> Optional.of(at.p50Millis()).filter(millis -> millis > 0)),
                chart(engine + ": limit", runs, changeAt, at -> at.limit().map(Integer::doubleValue))));
    }

    private static Chart chart(String title, List<Run> runs, double changeAt, Function<Moment, Optional<Double>> y) {
        return new Chart(
                title,
                "second",
                runs.getFirst().timeline().stream().map(Moment::second).toList(),
                runs.stream()
                        .map(run -> new Line(
                                run.policy(), run.timeline().stream().map(y).toList()))
                        .toList(),
                Optional.of(changeAt));
    }

    private static Table table(Scenario scenario) {
        Stream<Row> ours = scenario.runs().stream().map(run -> row(run.engine() + ", " + run.policy(), run));
        Stream<Row> rivals = rivals(scenario)
                .map(rival -> row(
                        "%s, limit %d (tried %s)"
                                .formatted(
                                        rival.run().engine(),
                                        rival.limit(),
                                        Figures.list(rival.tried().stream()
                                                .map(String::valueOf)
                                                .toList())),
                        rival.run()));
        return new Table(
                List.of("Proxy and policy", "Goodput", "p50", "p99", "Refused"),
                Stream.concat(ours, rivals).toList());
    }

    private static Row row(String name, Run run) {
        return new Row(
                name,
                false,
                List.of(
                        Figures.bar(run.goodputPercent(), "%"),
                        Figures.bar(run.p50Millis(), "ms"),
                        Figures.bar(run.p99Millis(), "ms"),
                        Figures.bar(run.refusedPercent(), "%")));
    }
}
