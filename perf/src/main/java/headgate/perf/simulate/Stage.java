package headgate.perf.simulate;

import java.util.List;
import java.util.random.RandomGenerator;

/**
 * The service and its load, from one moment until the next stage.
 *
 * @param at the second at which the stage starts
 * @param load the rate of requests, as a multiple of the first stage's capacity
 * @param ms the mean time that a call takes once it has a worker
 * @param sigma the standard deviation of that time's logarithm
 * @param slowShare the share of calls that take {@code slowMs} instead
 * @param errors the share of calls that get a quick error whatever the load
 * @param frozen whether all work stands still
 * @param mix the rate of each of the scenario's kinds of call, as a multiple of what the load gives
 * @param servers if any are given, the gateway balances over them; their workers add up to {@code workers}
 */
record Stage(
        double at,
        double load,
        int workers,
        double ms,
        double sigma,
        double slowShare,
        double slowMs,
        double errors,
        boolean frozen,
        List<Double> mix,
        List<Server> servers) {

    /** A server takes {@code slowness} times as long for each call. At 0 it fails every call at once. */
    record Server(int workers, double slowness) {}

    double meanMs() {
        return ms * (1 - slowShare) + slowMs * slowShare;
    }

    /** The workers that would do the same work at the usual speed. */
    double usefulWorkers() {
        return servers.isEmpty()
                ? workers
                : servers.stream()
                        .filter(server -> server.slowness() > 0)
                        .mapToDouble(server -> server.workers() / server.slowness())
                        .sum();
    }

    /** Calls a second. */
    double capacity() {
        return workers * 1000 / meanMs();
    }

    /** Draws the seconds of work that one call needs. */
    double work(RandomGenerator random) {
        double mean = slowShare > 0 && random.nextDouble() < slowShare ? slowMs : ms;
        return mean / 1000 * Math.exp(sigma * (random.nextGaussian() - sigma / 2));
    }

    Stage moved(double newAt, double newLoad, double newMs) {
        return new Stage(newAt, newLoad, workers, newMs, sigma, slowShare, slowMs, errors, frozen, mix, servers);
    }
}
