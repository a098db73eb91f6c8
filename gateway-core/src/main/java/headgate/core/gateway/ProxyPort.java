package headgate.core.gateway;

import java.net.InetSocketAddress;

/** A running engine. */
public interface ProxyPort extends AutoCloseable {
    InetSocketAddress address();

    /** Closes the listening socket and sends GOAWAY to HTTP/2 clients. Calls in flight go on. */
    void stopAccepting();

    /** Runs a task on the threads that serve requests, behind the work that they have, to measure how late they are. */
    default void runAsRequest(Runnable task) {
        task.run();
    }

    /** Requests that have begun and not ended. One that is in the framework's own filters has no call to count it. */
    default int openRequests() {
        return 0;
    }

    /** Cuts every connection and ends the engine's threads. */
    @Override
    void close();
}
