package headgate.perf.report;

import headgate.perf.report.Block.Cell;
import headgate.perf.report.Block.Tone;
import headgate.perf.results.Rounds;
import java.text.ListFormat;
import java.util.List;
import java.util.Locale;

/** Numbers as text, with no more digits than a reader can use. */
final class Figures {
    static final String NONE = "-";

    private Figures() {}

    static String number(double value) {
        return number(value, "");
    }

    private static String number(double value, String unit) {
        // Rounded to whole microseconds, two costs could differ by the whole margin and look alike.
        int wholeFrom = unit.equals(Measure.CPU.unit()) ? 100 : 10;
        int decimals = value >= wholeFrom || value == 0 ? 0 : value >= 1 ? 1 : 2;
        return Double.isFinite(value) ? String.format(Locale.ROOT, "%,." + decimals + "f", value) : NONE;
    }

    /** The value that a reader gets from a table. */
    private static double asShown(double value, String unit) {
        return Double.isFinite(value) ? Double.parseDouble(number(value, unit).replace(",", "")) : value;
    }

    static String with(double value, String unit) {
        return Double.isFinite(value)
                ? (number(value, unit) + " " + unit).strip().replace(" %", "%")
                : NONE;
    }

    /** The median, with the lowest and highest round in brackets. */
    static String with(Rounds rounds, String unit) {
        return with(rounds.median(), unit) + (spread(rounds, unit).isEmpty() ? "" : " (" + spread(rounds, unit) + ")");
    }

    /** Of the two medians as the tables show them, so that a reader who divides them gets the same. */
    static String ratio(Rounds above, Rounds below, String unit) {
        double ratio = asShown(above.median(), unit) / asShown(below.median(), unit);
        return Double.isFinite(ratio) ? String.format(Locale.ROOT, "%.2f", ratio) : NONE;
    }

    static String list(List<String> words) {
        return ListFormat.getInstance(Locale.UK, ListFormat.Type.STANDARD, ListFormat.Style.FULL)
                .format(words);
    }

    static Cell count(long count) {
        return Cell.text(String.format(Locale.ROOT, "%,d", count));
    }

    static Cell plain(double value, String unit) {
        return Cell.text(with(value, unit));
    }

    static Cell plain(Rounds rounds, String unit) {
        return new Cell(with(rounds.median(), unit), spread(rounds, unit), Double.NaN, Tone.PLAIN);
    }

    static Cell bar(double value, String unit) {
        return new Cell(with(value, unit), "", value, Tone.PLAIN);
    }

    /** The median, with the lowest and highest round beside it. */
    static Cell bar(Rounds rounds, String unit) {
        return new Cell(with(rounds.median(), unit), spread(rounds, unit), rounds.median(), Tone.PLAIN);
    }

    static String spread(Rounds rounds, String unit) {
        return rounds.values().size() < 2 ? "" : number(rounds.low(), unit) + "–" + number(rounds.high(), unit);
    }
}
