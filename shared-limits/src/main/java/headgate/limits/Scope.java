package headgate.limits;

/** Whose calls count against a limit. */
public enum Scope {
    /** The calls of this limiter alone. */
    INSTANCE,
    /** The calls of every limiter that has the same name in the same {@link LeaseStore}. */
    FLEET
}
