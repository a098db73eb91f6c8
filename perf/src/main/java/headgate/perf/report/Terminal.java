package headgate.perf.report;

import headgate.perf.report.Block.Cell;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Draws a report's summary as plain ASCII, so that no text in the results can steer a terminal. */
final class Terminal {
    private final StringBuilder out = new StringBuilder();

    String draw(Verdict verdict, List<Section> sections) {
        for (Section section : sections) {
            line("");
            line(section.name() + ": " + section.title());
            section.summary().forEach(this::block);
        }
        if (!verdict.advice().isEmpty() || verdict.failure().isPresent()) {
            line("");
            line("Verdict");
        }
        verdict.failure().ifPresent(failure -> line("  No recommendation. " + failure.cause()));
        for (Advice advice : verdict.advice()) {
            line("  %s: %s. %s".formatted(advice.key(), advice.choice().orElse(Advice.NO_CHOICE), advice.reason()));
            advice.caveats().forEach(caveat -> block(new Block.Warning(caveat)));
        }
        verdict.yaml().ifPresent(yaml -> {
            line("");
            yaml.lines().forEach(this::line);
        });
        return out.toString();
    }

    private void block(Block block) {
        switch (block) {
            case Block.Heading(String text) -> line("  " + text);
            case Block.Paragraph(String text) -> line("  " + text);
            case Block.Warning(String text) -> line("  ! " + text);
            case Block.Table table -> table(table);
            case Block.Charts _, Block.Folded _ -> {}
        }
    }

    private void table(Block.Table table) {
        List<List<String>> rows = new ArrayList<>(List.of(table.header()));
        table.rows()
                .forEach(row -> rows.add(Stream.concat(
                                Stream.of(row.name()), row.cells().stream().map(Terminal::cell))
                        .toList()));
        for (List<String> row : rows) {
            StringBuilder text = new StringBuilder();
            IntStream.range(0, row.size())
                    .forEach(column -> text.append("  ")
                            .append(row.get(column))
                            .repeat(' ', width(rows, column) - row.get(column).length()));
            line(text.toString());
        }
    }

    private static int width(List<List<String>> rows, int column) {
        return rows.stream()
                .filter(row -> column < row.size())
                .mapToInt(row -> row.get(column).length())
                .max()
                .orElse(0);
    }

    private static String cell(Cell cell) {
        return cell.detail().isEmpty() ? cell.text() : cell.text() + " (" + cell.detail() + ")";
    }

    private void line(String text) {
        String ascii =
                text.replace('µ', 'u').replace('–', '-').replace('×', 'x').replace('\n', ' ');
        out.append(ascii.replaceAll("[^ -~]", "?").stripTrailing()).append('\n');
    }
}
