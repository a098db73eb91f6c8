package headgate.limits;

/** How the limit is chosen, and what becomes of a call beyond it. */
public enum Policy {
    /** The limit follows the service's latency. Calls beyond it wait, but only briefly in sustained overload. */
    GRADIENT,
    /** A fixed limit. Calls beyond it are refused at once, unless a queue size is set. */
    BULKHEAD,
    /** A fixed limit. Calls beyond it wait their turn, oldest first. */
    SEMAPHORE,
    /** No limit. Calls are only counted. */
    NONE
}
