package headgate.perf.report;

import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A part of a report. Every string in one is plain text. */
sealed interface Block {
    /** The flags of several proxies. One that they share is said once. */
    static <T> Stream<Block> warnings(List<T> proxies, Function<T, String> name, Function<T, List<String>> flags) {
        return proxies.stream()
                .flatMap(proxy -> flags.apply(proxy).stream())
                .distinct()
                .map(flag -> new Warning(proxies.stream()
                        .filter(proxy -> flags.apply(proxy).contains(flag))
                        .map(name)
                        .collect(Collectors.joining(", ", "", ": " + flag))));
    }

    record Heading(String text) implements Block {}

    record Paragraph(String text) implements Block {}

    /** A reason to distrust the figures near it. */
    record Warning(String text) implements Block {}

    /** Detail that stays closed until it is asked for. */
    record Folded(String title, Block content) implements Block {}

    /** Each row starts with its name. */
    record Table(List<String> header, List<Row> rows) implements Block {}

    /** Charts side by side. */
    record Charts(List<Chart> charts) implements Block {}

    /** {@code ours} makes the row stand out. */
    record Row(String name, boolean ours, List<Cell> cells) {}

    /**
     * A figure.
     *
     * @param detail smaller text beside it, such as its spread
     * @param bar the value to draw against the column's largest, or NaN for no bar
     */
    record Cell(String text, String detail, double bar, Tone tone) {
        static Cell text(String text) {
            return new Cell(text, "", Double.NaN, Tone.PLAIN);
        }

        Cell toned(Tone next) {
            return new Cell(text, detail, bar, next);
        }
    }

    enum Tone {
        PLAIN,
        GOOD,
        FAIR,
        POOR
    }

    /** Lines over one x axis, with an upright rule at {@code marker}. */
    record Chart(String title, String xLabel, List<Double> x, List<Line> lines, Optional<Double> marker) {}

    /** Lines of one name share a colour across the report. */
    record Line(String name, List<Optional<Double>> y) {}
}
