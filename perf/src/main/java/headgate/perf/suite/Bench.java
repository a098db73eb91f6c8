package headgate.perf.suite;

import headgate.perf.rig.Headgate;
import headgate.perf.rig.Lab;
import java.util.List;
import java.util.function.Predicate;

/**
 * What every suite works with.
 *
 * @param includes which proxies, by name, the user wants measured
 */
public record Bench(Lab lab, Progress progress, Predicate<String> includes) {
    List<String> engines() {
        return Headgate.ENGINES.stream().filter(includes).toList();
    }

    /** Every other round runs backwards, so that a drift of the machine favours nobody. */
    static <T> List<T> inTurn(List<T> contenders, int round) {
        return round % 2 == 0 ? contenders : contenders.reversed();
    }
}
