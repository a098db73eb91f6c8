package headgate.limits;

/** How the service answered a call. */
public enum Outcome {
    /** It did the work. */
    SUCCESS,
    /** It said that it has too much to do, as HTTP's 503 and 429 do. */
    OVERLOADED,
    /** It failed in another way. */
    FAILED,
    /** It did not answer in time. */
    TIMED_OUT
}
