package headgate.perf.simulate;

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
        boolean frozen) {

    /** Calls a second. */
    double capacity() {
        return workers * 1000 / (ms * (1 - slowShare) + slowMs * slowShare);
    }

    /** Draws the seconds of work that one call needs. */
    double work(RandomGenerator random) {
        double mean = slowShare > 0 && random.nextDouble() < slowShare ? slowMs : ms;
        return mean / 1000 * Math.exp(sigma * (random.nextGaussian() - sigma / 2));
    }

    Stage moved(double newAt, double newLoad, double newMs) {
        return new Stage(newAt, newLoad, workers, newMs, sigma, slowShare, slowMs, errors, frozen);
    }
}
