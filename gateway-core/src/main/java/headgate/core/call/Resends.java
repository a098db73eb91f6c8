package headgate.core.call;

/** What a call keeps so that it can be sent again when an HTTP/2 server has not processed it. These are not retries. */
final class Resends {
    /** A server that retires each connection after a few requests may pass over one call many times. */
    private static final int AFTER_RETIREMENTS = 64;

    private static final int AFTER_REFUSALS = 3;

    final SentBody body;
    private int retirements;
    private int refusals;

    Resends(SentBody body) {
        this.body = body;
    }

    /** Counts one more, and returns false if there have been too many. */
    boolean allowAnother(boolean connectionRetiredInOrder) {
        return connectionRetiredInOrder ? ++retirements <= AFTER_RETIREMENTS : ++refusals <= AFTER_REFUSALS;
    }
}
