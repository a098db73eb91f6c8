package headgate.perf.report;

import headgate.perf.results.Rounds;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What the rounds of two contenders show. Every sentence of the report that compares two figures rests on one. */
record Comparison(Measure measure, Side first, Side second) {
    record Side(String name, Rounds rounds) {}

    enum Finding {
        /** The medians differ by more than the margin, and no rounds overlap. */
        CLEAR("clear"),
        /** The medians are within the margin, and all rounds within twice the margin. */
        LEVEL("level"),
        NOISY("too noisy to tell"),
        /** One round shows no spread, so it proves neither a gap nor a tie. */
        TOO_FEW("too few rounds to tell");

        final String words;

        Finding(String words) {
            this.words = words;
        }

        boolean isSettled() {
            return this == CLEAR || this == LEVEL;
        }

        String capitalised() {
            return Character.toUpperCase(words.charAt(0)) + words.substring(1);
        }
    }

    static Comparison of(Measure measure, String first, Rounds firstRounds, String second, Rounds secondRounds) {
        return new Comparison(measure, new Side(first, firstRounds), new Side(second, secondRounds));
    }

    Finding finding() {
        Rounds one = first.rounds();
        Rounds other = second.rounds();
        if (one.values().size() < 2 || other.values().size() < 2) {
            return Finding.TOO_FEW;
        }
        if (mediansDiffer()) {
            return one.high() < other.low() || other.high() < one.low() ? Finding.CLEAR : Finding.NOISY;
        }
        Rounds all = one.and(other);
        return all.high() <= all.low() * measure.margin() * measure.margin() ? Finding.LEVEL : Finding.NOISY;
    }

    boolean mediansDiffer() {
        return measure.favours(first.rounds(), second.rounds()) || measure.favours(second.rounds(), first.rounds());
    }

    /** The side with the better median, where the medians differ. */
    Side better() {
        return measure.favours(second.rounds(), first.rounds()) ? second : first;
    }

    /** The larger median over the smaller, as in "1.32 times". */
    String factor() {
        String ratio = first.rounds().median() > second.rounds().median()
                ? Figures.ratio(first.rounds(), second.rounds(), measure.unit())
                : Figures.ratio(second.rounds(), first.rounds(), measure.unit());
        return ratio.equals(Figures.NONE) ? "a wide margin" : ratio + " times";
    }

    /** The first median over the second. Absent where either has none. */
    Optional<String> ratio() {
        return Optional.of(Figures.ratio(first.rounds(), second.rounds(), measure.unit()))
                .filter(ratio -> !ratio.equals(Figures.NONE));
    }

    /** Empty where the gap is clear. */
    String doubt() {
        return finding() == Finding.CLEAR ? "" : finding().words;
    }

    /** Both sides, as in "loom 29 µs (25–38), reactive 22 µs (18–24)". */
    String figures() {
        return Stream.of(first, second)
                .map(side -> side.name() + " " + Figures.with(side.rounds(), measure.unit()))
                .collect(Collectors.joining(", "));
    }
}
