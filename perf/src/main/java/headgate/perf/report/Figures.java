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
        return Double.isFinite(value) ? String.format(Locale.ROOT, "%,." + decimals(value) + "f", value) : NONE;
    }

    /** The value that a reader gets from {@link #number}. */
    static double asShown(double value) {
        return Double.isFinite(value) ? Double.parseDouble(number(value).replace(",", "")) : value;
    }

    private static int decimals(double value) {
        return value >= 10 || value == 0 ? 0 : value >= 1 ? 1 : 2;
    }

    static String with(double value, String unit) {
        return Double.isFinite(value) ? (number(value) + " " + unit).strip().replace(" %", "%") : NONE;
    }

    /** The median, with the lowest and highest round in brackets. */
    static String with(Rounds rounds, String unit) {
        return with(rounds.median(), unit) + (spread(rounds).isEmpty() ? "" : " (" + spread(rounds) + ")");
    }

    /** Of the two medians as the tables show them, so that a reader who divides them gets the same. */
    static String ratio(Rounds above, Rounds below) {
        double ratio = asShown(above.median()) / asShown(below.median());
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
        return new Cell(with(rounds.median(), unit), spread(rounds), Double.NaN, Tone.PLAIN);
    }

    static Cell bar(double value, String unit) {
        return new Cell(with(value, unit), "", value, Tone.PLAIN);
    }

    /** The median, with the lowest and highest round beside it. */
    static Cell bar(Rounds rounds, String unit) {
        return new Cell(with(rounds.median(), unit), spread(rounds), rounds.median(), Tone.PLAIN);
    }

    static String spread(Rounds rounds) {
        return rounds.values().size() < 2 ? "" : number(rounds.low()) + "–" + number(rounds.high());
    }
}
