package headgate.core.call;

import headgate.core.config.Cidr;
import headgate.core.http.ClientRequest;
import headgate.core.http.Forwarding;
import headgate.core.http.Peer;
import headgate.core.http.ProxyHeader;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** One client's socket, as counted against {@code clients.max-connections} and the memory budget. */
public final class ClientConnection {
    /** A PROXY header replaces it, before any request. */
    volatile Peer peer;

    /** The port that every request is redirected to, or 0. */
    int httpsPort;

    private List<Cidr> mayClaimHttps = List.of();

    /** Accepted only to be told that there are too many. */
    final boolean surplus;

    final ServerLogins logins = new ServerLogins();

    private final AtomicInteger count;
    private final MemoryBudget memory;
    private int ownBytes;
    private @Nullable ProxyHeader proxyHeader;
    private volatile long inputBytes;
    private boolean closed;

    /** The count and the memory have already been taken. */
    ClientConnection(Peer peer, boolean surplus, AtomicInteger count, MemoryBudget memory, int ownBytes) {
        this.peer = peer;
        this.surplus = surplus;
        this.count = count;
        this.memory = memory;
        this.ownBytes = ownBytes;
    }

    public void expectProxyHeader() {
        proxyHeader = new ProxyHeader(peer, client -> peer = client);
    }

    /** The client as a PROXY header has named it, or else the other end of the socket. */
    public Peer peer() {
        return peer;
    }

    public void redirectToHttps(int port, List<Cidr> trustedProxies) {
        httpsPort = port;
        mayClaimHttps = trustedProxies;
    }

    /** A load balancer that ends TLS may send both kinds of request to one port, and says which is which. */
    boolean isRedirected(ClientRequest request) {
        return httpsPort != 0
                && !Forwarding.of(request, peer, mayClaimHttps).proto().equalsIgnoreCase("https");
    }

    /**
     * What must read the connection's first bytes, within {@code clients.head-timeout}. Null if none, and after that.
     */
    public @Nullable ProxyHeader takeProxyHeader() {
        ProxyHeader header = proxyHeader;
        proxyHeader = null;
        return header;
    }

    /**
     * Says how much memory the engine now keeps for input that belongs to no call, such as an unfinished head. Call it
     * before waiting for more of that, and with 0 once none is kept.
     *
     * @return false if the budget has no room: refuse with {@link headgate.core.http.Reason#MEMORY_EXHAUSTED} and close
     */
    public boolean holdsInput(long bytes) {
        return bytes == inputBytes || resizeInput(bytes);
    }

    /** Takes what HTTP/2's tables and buffers need. Returns false if the budget has no room: close the socket. */
    public synchronized boolean beginsHttp2() {
        boolean granted = !closed && memory.tryTake(ConnectionLimit.HTTP2_BYTES, MemoryBudget.Use.REFUSAL);
        ownBytes += granted ? ConnectionLimit.HTTP2_BYTES : 0;
        return granted;
    }

    private synchronized boolean resizeInput(long bytes) {
        if (closed) {
            return true;
        }
        if (bytes < inputBytes) {
            memory.giveBack(inputBytes - bytes);
        } else if (!memory.tryTake(bytes - inputBytes, MemoryBudget.Use.forSize(bytes))) {
            return false;
        }
        inputBytes = bytes;
        return true;
    }

    /** Call it when the socket closes. Safe to repeat, and from any thread. */
    public synchronized void close() {
        if (!closed) {
            closed = true;
            memory.giveBack(ownBytes + inputBytes);
            count.decrementAndGet();
            logins.close();
        }
    }
}
