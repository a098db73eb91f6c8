package headgate.contract.harness;

import headgate.core.call.ClientConnection;
import headgate.core.gateway.Gateway;
import headgate.core.http.Peer;
import java.net.InetAddress;

/** Takes all of the memory budget that large heads and bodies may have, as a crowd of clients would, and no memory. */
public final class Ballast implements AutoCloseable {
    private final ClientConnection crowd;

    public Ballast(Gateway gateway) {
        crowd = gateway.connections().accept(new Peer(InetAddress.getLoopbackAddress(), false), Integer.MAX_VALUE);
        long held = 0;
        for (long step = gateway.traffic().memory().max(); step > 0; step /= 2) {
            held += crowd.holdsInput(held + step) ? step : 0;
        }
    }

    @Override
    public void close() {
        crowd.close();
    }
}
