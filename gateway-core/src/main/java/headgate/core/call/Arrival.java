package headgate.core.call;

import headgate.core.http.ClientRequest;

/**
 * The moment at which a request's head came. An engine notes it before its framework's filters run, so that their time
 * counts against the client's deadline, and a drain that begins meanwhile still serves the request.
 *
 * @param tooLate true if the gateway had already stopped taking requests
 */
public record Arrival(long at, boolean tooLate) {
    /**
     * True if a call would refuse or redirect the request whatever its route is. Such a request should be kept from
     * filters.
     */
    public boolean isRefused(ClientConnection client, ClientRequest request) {
        return tooLate || client.surplus || request.fault() != null || client.isRedirected(request);
    }
}
