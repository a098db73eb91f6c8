package headgate.limits;

import java.net.URI;

/** Opens a {@link LeaseStore}. Found through {@link java.util.ServiceLoader}; {@code fleet-redis} has one. */
public interface LeaseStoreProvider {
    /**
     * Opens the store without waiting for it: one that is away is joined when it comes back.
     *
     * @param namespace keeps apart the fleets that share one store
     * @throws IllegalArgumentException if this provider cannot use the URL
     */
    LeaseStore open(URI url, String namespace);
}
