package headgate.limits.internal.policy;

/** Admits everything. */
public final class NoLimitPolicy implements LimitPolicy {
    @Override
    public int limit() {
        return Integer.MAX_VALUE;
    }
}
