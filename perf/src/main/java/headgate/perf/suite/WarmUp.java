package headgate.perf.suite;

import headgate.perf.load.Target;
import headgate.perf.rig.Usage;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** Loads a JVM until its compilers have gone quiet and its CPU per request has stopped falling. */
final class WarmUp {
    private static final Duration WINDOW = Duration.ofSeconds(1);
    private static final Duration OTHER_LOADS = Duration.ofMillis(100);
    private static final int WINDOWS_COMPARED = 2;
    private static final double QUIET_COMPILER = 0.05;
    private static final double STILL_FALLING = 0.95;

    private WarmUp() {}

    /** Says whether it became steady within {@code limit}. */
    static boolean untilSteady(URI uri, Usage usage, Duration limit) throws InterruptedException {
        long end = System.nanoTime() + limit.toNanos();
        List<FullLoad> windows = new ArrayList<>();
        while (!isSteady(windows) && System.nanoTime() + WINDOW.toNanos() < end) {
            // Every load of a round takes part, or the rounds would make both JVMs compile all over again.
            FullLoad.run(uri.resolve("/large"), OTHER_LOADS);
            SteadyLoad.measure(new Target(uri), OverheadRound.LATENCY_RATE, OTHER_LOADS, WINDOW, Duration.ZERO);
            windows.add(FullLoad.measure(Pressure.gets(uri, FullLoad.CONNECTIONS), usage, WINDOW));
        }
        return isSteady(windows);
    }

    /** Under one load alone. Says whether it became steady within {@code limit}. */
    static boolean untilSteady(Pressure pressure, Usage usage, Duration limit) throws InterruptedException {
        long end = System.nanoTime() + limit.toNanos();
        List<FullLoad> windows = new ArrayList<>();
        while (!isSteady(windows) && System.nanoTime() < end) {
            Duration left = Duration.ofNanos(end - System.nanoTime());
            windows.add(FullLoad.measure(pressure, usage, Collections.min(List.of(WINDOW, left))));
        }
        return isSteady(windows);
    }

    static boolean isSteady(List<FullLoad> windows) {
        int end = windows.size();
        if (end < 2 * WINDOWS_COMPARED) {
            return false;
        }
        List<FullLoad> earlier = windows.subList(end - 2 * WINDOWS_COMPARED, end - WINDOWS_COMPARED);
        List<FullLoad> latest = windows.subList(end - WINDOWS_COMPARED, end);
        return latest.stream().allMatch(window -> window.answered() > 0 && window.compiling() < QUIET_COMPILER)
                && cost(latest) > cost(earlier) * STILL_FALLING;
    }

    private static double cost(List<FullLoad> windows) {
        return windows.stream().mapToDouble(FullLoad::cpuMicros).sum();
    }
}
