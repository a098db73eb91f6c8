package headgate.core.observe;

import headgate.core.config.Config;
import headgate.core.config.ConfigException;
import headgate.core.config.RouteConfig;

/** Supplies each configuration with its {@link CallObserver}s, in two steps so that a reload is all or nothing. */
public interface Observers {
    /** Does whatever can fail, and changes nothing. */
    Prepared prepare(Config config) throws ConfigException;

    /** Either applied or discarded, once. */
    interface Prepared {
        CallObserver route(RouteConfig route);

        /** For calls that were answered before they had a route. */
        CallObserver unrouted();

        /** Cannot fail. Forgets the routes that are gone. */
        void apply();

        void discard();
    }
}
