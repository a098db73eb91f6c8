package headgate.perf.suite;

import headgate.perf.rig.Headgate;
import headgate.perf.rig.Lab;
import headgate.perf.rig.Launcher;
import java.io.IOException;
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

    /** Makes the AOT caches where they are missing. Each gateway would otherwise start to, in mid-measurement. */
    public void prepareEngines() throws IOException, InterruptedException {
        if (!engines().isEmpty() && Launcher.lacksAotCache(lab)) {
            progress.step("making the engines' AOT caches, once");
            Launcher.makeAotCaches(lab);
        }
    }

    /** Every other round runs backwards, so that a drift of the machine favours nobody. */
    static <T> List<T> inTurn(List<T> contenders, int round) {
        return round % 2 == 0 ? contenders : contenders.reversed();
    }
}
