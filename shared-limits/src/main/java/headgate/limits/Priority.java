package headgate.limits;

/** Who is admitted first when calls have to wait, from most to least important. */
public enum Priority {
    CRITICAL,
    HIGH,
    NORMAL,
    LOW;

    /** From 0 for the most important. */
    @SuppressWarnings("EnumOrdinal") // The order of the constants is their meaning.
    int rank() {
        return ordinal();
    }
}
