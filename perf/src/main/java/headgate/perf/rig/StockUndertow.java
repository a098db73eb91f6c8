package headgate.perf.rig;

import io.undertow.Undertow;
import io.undertow.server.handlers.proxy.LoadBalancingProxyClient;
import io.undertow.server.handlers.proxy.ProxyHandler;
import java.net.URI;

/** Undertow's own proxy, with no virtual threads. Its arguments are a port and the service's URL. */
final class StockUndertow {
    private StockUndertow() {}

    static void main(String[] arguments) {
        // The default of ten connections, with no queue, would refuse most of the load.
        LoadBalancingProxyClient client = new LoadBalancingProxyClient()
                .setConnectionsPerThread(256)
                .setSoftMaxConnectionsPerThread(256)
                .addHost(URI.create(arguments[1]));
        Undertow.builder()
                .addHttpListener(Integer.parseInt(arguments[0]), "127.0.0.1")
                .setHandler(ProxyHandler.builder().setProxyClient(client).build())
                .build()
                .start();
    }
}
