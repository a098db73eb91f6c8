package headgate.limits;

/** Where the limiters of a fleet agree on who may use how many permits. */
public interface LeaseStore extends AutoCloseable {
    /** Disconnects. Close the limiters that use this store first, so that they give their leases back. */
    @Override
    void close();
}
