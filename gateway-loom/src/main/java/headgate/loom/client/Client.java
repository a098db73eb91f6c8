package headgate.loom.client;

import headgate.core.call.ClientConnection;
import headgate.loom.io.Link;
import java.net.InetSocketAddress;

/** One client's connection: its link, and its place in the core's count. */
public record Client(Link link, ClientConnection connection) {
    /** Behind the PROXY protocol this is the client's address, and not the load balancer's. */
    public InetSocketAddress address() {
        int port = link.channel().getPeerAddress(InetSocketAddress.class).getPort();
        return new InetSocketAddress(connection.peer().address(), port);
    }
}
