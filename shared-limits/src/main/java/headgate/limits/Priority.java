package headgate.limits;

/** Who is admitted first when calls have to wait, from most to least important. */
public enum Priority {
    CRITICAL,
    HIGH,
    NORMAL,
    LOW
}
