package headgate.core.call;

import headgate.core.upstream.Endpoint;
import headgate.core.upstream.Server;
import headgate.core.upstream.ServerPool;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The server connections that belong to one client connection. NTLM and Negotiate log a connection in, not a request
 * (RFC 4559, section 6), so whoever used that connection next would be that user.
 */
final class ServerLogins {
    /** @param client tells apart the users that a trusted proxy sends over one connection */
    private record Login(Server server, Endpoint endpoint, String client) {}

    /** Null until the first login, which most connections never make. */
    private volatile @Nullable Map<ServerPool, Login> logins;

    private boolean closed;

    /** The server of this pool at which the client is logged in, if that is still in use. */
    @Nullable
    Server server(ServerPool pool, String client, long now) {
        Login login = find(pool, client);
        return login != null && login.server.passesChecks() && !login.server.isEjected(now) ? login.server : null;
    }

    /** The client's private copy of {@code shared} if it has one or {@code logsIn}, and otherwise {@code shared}. */
    Endpoint endpoint(ServerPool pool, Server server, Endpoint shared, String client, boolean logsIn) {
        Login login = find(pool, client);
        if (login != null && login.endpoint.shared().equals(shared)) {
            return login.endpoint;
        }
        return logsIn ? add(pool, new Login(server, shared.privateCopy(), client)) : shared;
    }

    private @Nullable Login find(ServerPool pool, String client) {
        Map<ServerPool, Login> known = logins;
        Login login = known == null ? null : known.get(pool);
        return login != null && login.client.equals(client) && !login.endpoint.isRetired() ? login : null;
    }

    private synchronized Endpoint add(ServerPool pool, Login login) {
        Map<ServerPool, Login> known = logins;
        Map<ServerPool, Login> next = known == null ? new HashMap<>() : new HashMap<>(known);
        next.values().removeIf(each -> each.endpoint.isRetired());
        Login before = next.put(pool, login);
        logins = next;
        if (before != null) {
            before.endpoint.retire();
        }
        if (closed) {
            login.endpoint.retire();
        }
        return login.endpoint;
    }

    synchronized void close() {
        closed = true;
        Map<ServerPool, Login> known = logins;
        if (known != null) {
            known.values().forEach(login -> login.endpoint.retire());
        }
    }
}
