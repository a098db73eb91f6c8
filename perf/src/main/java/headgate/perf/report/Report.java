package headgate.perf.report;

import headgate.perf.results.Results;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Results, for people. */
public final class Report {
    private final Results results;
    private final Verdict verdict;
    private final Optional<Section> answer;
    private final List<Section> sections;

    public Report(Results results) {
        this.results = results;
        verdict = Verdict.of(results);
        answer = verdict.failure().isPresent() ? Optional.empty() : AnswerSection.of(results);
        sections = Stream.of(
                        results.service().map(ServiceSection::of),
                        results.overhead().map(OverheadSection::of),
                        results.overload().map(OverloadSection::of),
                        results.scale().map(ScaleSection::of),
                        results.cores().map(CoresSection::of),
                        results.threads().map(ThreadsSection::of),
                        results.simulation().map(SimulationSection::of))
                .flatMap(Optional::stream)
                .toList();
    }

    /** Why there is no recommendation, if the run failed. */
    public Optional<Failure> failure() {
        return verdict.failure();
    }

    /** Writes report.html, one page that loads nothing from elsewhere, and returns its path. */
    public Path writeTo(Path folder) throws IOException {
        Path page = folder.resolve("report.html");
        // Files.writeString would refuse half a surrogate pair, which JSON can hold.
        byte[] html = new Page().draw(origin(), answer, verdict, sections).getBytes(StandardCharsets.UTF_8);
        try {
            return Files.write(page, html);
        } catch (IOException e) {
            throw new IOException(page + " cannot be written: " + e, e);
        }
    }

    /**
     * The answer, the main tables and the verdict. Beside other suites, the long section on threads is only on the
     * page.
     */
    public String text() {
        Stream<Section> shown = sections.stream()
                .filter(section -> sections.size() == 1 || !section.name().equals("Threads"));
        return new Terminal()
                .draw(verdict, Stream.concat(answer.stream(), shown).toList());
    }

    private String origin() {
        Results.Machine machine = results.machine();
        return "%s · %s, %d cores, %s · %s · %s%s"
                .formatted(
                        results.takenAt(),
                        machine.processor(),
                        machine.cores(),
                        Figures.with(machine.memoryMib() / 1024.0, "GiB"),
                        machine.os(),
                        machine.jvm(),
                        results.quick() ? " · a quick run, so rough" : "");
    }
}
