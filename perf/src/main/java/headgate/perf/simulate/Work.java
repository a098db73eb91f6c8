package headgate.perf.simulate;

import java.util.random.RandomGenerator;

/**
 * One kind of call. A stage's {@code mix} says how many there are of each.
 *
 * @param path where {@code {number}} and {@code {word}} differ from call to call
 * @param cost its work as a multiple of the stage's; with 0 it needs no worker
 * @param headFirst whether the service sends a head before the call waits for a worker
 * @param pieces how many pieces follow the first, on average. The worker stays with the call for them
 * @param gapMs the time between pieces
 * @param idleMs for a call that needs no worker, the mean time until it ends
 * @param idleSpread how far that time may differ either way, as a share of it
 */
record Work(String path, double cost, boolean headFirst, int pieces, double gapMs, double idleMs, double idleSpread) {
    /** A long poll, a subscription or a ping, which the service can answer in any number. */
    boolean isFree() {
        return cost == 0;
    }

    /** The seconds for which such a call holds a worker, on average. */
    double workerSeconds(Stage stage) {
        return isFree() ? 0 : (cost * stage.meanMs() + pieces * gapMs) / 1000;
    }

    String drawName(RandomGenerator random) {
        if (path.indexOf('{') < 0) {
            return path;
        }
        int id = random.nextInt(1_000_000);
        return path.replace("{number}", Integer.toString(id)).replace("{word}", "w" + Integer.toHexString(id));
    }

    int drawPieces(RandomGenerator random) {
        return pieces == 0 ? 0 : random.nextInt(pieces / 2, pieces + pieces / 2 + 1);
    }

    double drawIdleSeconds(RandomGenerator random) {
        return idleMs / 1000 * (1 + idleSpread * (2 * random.nextDouble() - 1));
    }
}
