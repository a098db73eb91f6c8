package headgate.perf.report;

import headgate.perf.report.Block.Cell;
import headgate.perf.report.Block.Tone;
import headgate.perf.results.Rounds;
import java.util.Locale;

/** Numbers as text, with no more digits than a reader can use. */
final class Figures {
    static final String NONE = "-";

    private Figures() {}

    static String number(double value) {
        if (!Double.isFinite(value)) {
            return NONE;
        }
        int decimals = value >= 10 || value == 0 ? 0 : value >= 1 ? 1 : 2;
        return String.format(Locale.ROOT, "%,." + decimals + "f", value);
    }

    static String with(double value, String unit) {
        return Double.isFinite(value) ? (number(value) + " " + unit).strip().replace(" %", "%") : NONE;
    }

    static String ratio(Rounds rounds) {
        return Double.isFinite(rounds.median()) ? String.format(Locale.ROOT, "%.2f", rounds.median()) : NONE;
    }

    static Cell count(long count) {
        return Cell.text(String.format(Locale.ROOT, "%,d", count));
    }

    static Cell plain(double value, String unit) {
        return Cell.text(with(value, unit));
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
