package headgate.limits.internal.fleet;

/** What a lease needs to know of its limiter. */
public interface LeaseHolder {
    /** Calls in flight that count against the lease. */
    int using();

    /** Calls in flight or waiting. */
    int demand();

    /** The most calls that the limiter's own policy would admit. */
    int ceiling();

    /** The allowance has changed, or whether a claim could raise it. Called with no lock held. */
    void onLeaseChanged();
}
