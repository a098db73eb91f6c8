package headgate.perf.suite;

/** What the lanes of several rounds of overload share. A policy with no number passes over {@code limit}. */
record LaneKey(String proxy, Upset upset, String policy, int limit) {
    String name() {
        return upset.name().replace(' ', '-') + "-" + policy + "-" + limit;
    }
}
