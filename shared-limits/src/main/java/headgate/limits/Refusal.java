package headgate.limits;

/** Why a call was not admitted. */
public enum Refusal implements Admission {
    /** The limit is full and there is no queue. */
    LIMIT_REACHED,
    /** The limit and the queue are both full. */
    QUEUE_FULL,
    /** The wait ended before a permit came free. */
    QUEUE_TIMEOUT,
    /** A call with a higher priority, or of a key with less than its share, took this one's place in a full queue. */
    DISPLACED
}
