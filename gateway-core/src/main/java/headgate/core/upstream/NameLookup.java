package headgate.core.upstream;

import java.net.InetAddress;
import java.net.UnknownHostException;
import java.security.Security;
import java.util.List;

/** Turns a host name or a literal into addresses. It may block, so it is never called for a request. */
public interface NameLookup {
    NameLookup SYSTEM = host -> List.of(InetAddress.getAllByName(host));

    /**
     * Turns off the JVM's cache of names, which would hide a change for 30 s; the pools keep addresses themselves. It
     * only has an effect before the process's first lookup, which an agent may have made, so the launcher sets a flag
     * too.
     */
    static void bypassJvmCache() {
        Security.setProperty("networkaddress.cache.ttl", "0");
        Security.setProperty("networkaddress.cache.negative.ttl", "0");
    }

    List<InetAddress> addresses(String host) throws UnknownHostException;
}
