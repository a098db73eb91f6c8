package headgate.contract.harness;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;

/** Tests of a gateway whose pool speaks HTTP/2. */
public abstract class Http2Contract extends Contract {
    private final List<AutoCloseable> peers = new ArrayList<>();

    /** Starts the gateway before these servers. */
    protected void startBefore(List<String> urls, String... settings) {
        String servers = urls.stream().collect(Collectors.joining(", ", "pools.app.servers: [", "]"));
        start(Stream.concat(Stream.of(servers, "pools.app.protocol: http2"), Stream.of(settings))
                .toArray(String[]::new));
    }

    protected <T extends AutoCloseable> T closedAfterwards(T peer) {
        peers.add(peer);
        return peer;
    }

    /** Calls must end by themselves, before their peers hang up. */
    @AfterEach
    void closePeers() throws Exception {
        try {
            if (running != null) {
                awaitNoCalls();
            }
        } finally {
            for (AutoCloseable peer : peers) {
                peer.close();
            }
        }
    }
}
