package headgate.perf.load;

/** How a request ended, as its client saw it. */
public enum Outcome {
    /** A whole answer with a status below 400, or gRPC's OK. */
    OK,
    /** 503 or 429, or gRPC's UNAVAILABLE or RESOURCE_EXHAUSTED. */
    REFUSED,
    /** The client gave up at its deadline. */
    LATE,
    /** Any other status, or a broken connection. */
    FAILED;

    static Outcome of(int status) {
        if (status < 400) {
            return OK;
        }
        return status == 503 || status == 429 ? REFUSED : FAILED;
    }
}
