package headgate.perf.suite;

import java.util.Locale;

/** What the lanes of several rounds of overload share. A policy with no number passes over {@code limit}. */
record LaneKey(String proxy, Upset upset, String policy, int limit) {
    String name() {
        return upset.name().toLowerCase(Locale.ROOT).replace(' ', '-') + "-" + policy + "-" + limit;
    }
}
