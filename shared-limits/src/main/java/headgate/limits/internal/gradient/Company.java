package headgate.limits.internal.gradient;

/** Who fills the service's queue, as far as the latest {@link Trial} could tell. */
enum Company {
    UNKNOWN,
    /** This gateway does, so latency that a cut does not lower is the service's own. */
    ALONE,
    /** Other gateways seem to as well, so latency that a cut does not lower may be their doing. */
    SHARED
}
