package headgate.core.observe;

import headgate.core.config.Config;
import headgate.core.config.ConfigException;

/** Supplies each configuration with its {@link CallObserver}s, in two steps so that a reload is all or nothing. */
public interface Observers {
    /** Does whatever can fail, and changes nothing. */
    Prepared prepare(Config config) throws ConfigException;

    /** Either applied or discarded, once. */
    interface Prepared {
        /** For the calls of a route that go to one pool. The pool is empty text for a route that has none. */
        CallObserver route(String route, String pool);

        /** For calls that were answered before they had a route. */
        CallObserver unrouted();

        default CallTracer tracer() {
            return CallTracer.OFF;
        }

        /** Cannot fail. Forgets the routes that are gone. */
        void apply();

        void discard();
    }
}
