package headgate.perf.suite;

import headgate.perf.results.Simulation;
import headgate.perf.simulate.SimulationReport;
import headgate.perf.simulate.Simulator;
import java.time.Duration;
import java.util.List;

/** Runs the simulator, and keeps its scores in the shape that results.json promises. */
public record SimulateSuite(Simulator.Effort effort) {
    private static final int STEPS_SHOWN = 4;

    public static SimulateSuite of(boolean quick) {
        return new SimulateSuite(quick ? Simulator.Effort.QUICK : Simulator.Effort.FULL);
    }

    public Duration length() {
        return Duration.ofSeconds(effort == Simulator.Effort.QUICK ? 20 : 90);
    }

    public Simulation run(Bench bench) {
        bench.progress().step("every limiter in every scenario, on fake time");
        SimulationReport report = Simulator.run(effort, (finished, total, _) -> {
            if (finished % Math.ceilDiv(total, STEPS_SHOWN) == 0) {
                bench.progress().step(finished + " of " + total + " scenarios done");
            }
        });
        return new Simulation(
                report.seeds().size(),
                report.ranking().stream()
                        .map(rank -> new Simulation.Limiter(
                                rank.limiter(),
                                rank.description(),
                                rank.mean(),
                                rank.worst(),
                                rank.worstHealthyShedPercent(),
                                scores(report, rank.limiter())))
                        .toList());
    }

    private static List<Simulation.Score> scores(SimulationReport report, String limiter) {
        return report.scenarios().stream()
                .flatMap(scenario -> scenario.rows().stream()
                        .filter(row -> row.limiter().equals(limiter))
                        .map(row -> new Simulation.Score(scenario.name(), Math.round(row.score() * 10) / 10.0)))
                .toList();
    }
}
