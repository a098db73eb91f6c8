package headgate.limits;

/** Whether a limit acts or only watches. */
public enum Mode {
    /** Calls beyond the limit wait or are refused. */
    ENFORCE,
    /** Every call is admitted at once, and those that found the limit full are counted. */
    OBSERVE
}
