package headgate.perf.results;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Collection;
import java.util.List;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;

/** One figure, as each round measured it, in the order of the rounds. With no rounds, its statistics are NaN. */
public record Rounds(@JsonValue List<Double> values) {
    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    public Rounds {
        values = List.copyOf(values);
    }

    /** Takes the figure from each round, to three decimals. */
    public static <T> Rounds of(Collection<T> rounds, ToDoubleFunction<T> figure) {
        return new Rounds(rounds.stream()
                .mapToDouble(figure)
                .filter(Double::isFinite)
                .mapToObj(value -> Math.round(value * 1000) / 1000.0)
                .toList());
    }

    public double median() {
        List<Double> sorted = values.stream().sorted().toList();
        return sorted.isEmpty()
                ? Double.NaN
                : (sorted.get((sorted.size() - 1) / 2) + sorted.get(sorted.size() / 2)) / 2;
    }

    public double low() {
        return values.stream().min(Double::compare).orElse(Double.NaN);
    }

    public double high() {
        return values.stream().max(Double::compare).orElse(Double.NaN);
    }

    /** These rounds and then the others'. */
    public Rounds and(Rounds others) {
        return new Rounds(Stream.concat(values.stream(), others.values.stream()).toList());
    }
}
