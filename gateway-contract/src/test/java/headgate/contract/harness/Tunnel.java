package headgate.contract.harness;

import static org.assertj.core.api.Assertions.assertThat;

/** The two ends of a WebSocket through the gateway, which reads none of its frames. */
public record Tunnel(Wire client, Wire server) {
    public static final String UPGRADE = Http.get(
            "/socket",
            "Connection: Upgrade",
            "Upgrade: websocket",
            "Sec-WebSocket-Version: 13",
            "Sec-WebSocket-Key: dGhlIHNhbXBsZSBub25jZQ==");
    public static final String ACCEPT = Http.status(
            101, "Connection: Upgrade", "Upgrade: websocket", "Sec-WebSocket-Accept: s3pPLMBiTxaQ9kYGzzhZRbK+xOo=");

    public static Tunnel open(Wire client, Server server) {
        client.send(UPGRADE);
        Exchange exchange = server.take("/socket").send(ACCEPT);
        assertThat(client.head().status()).isEqualTo(101);
        return new Tunnel(client, exchange.wire());
    }

    /** The client closes, and the server does when it sees that. Until then the tunnel is only half closed. */
    public void close() {
        client.close();
        server.assertEnds();
        server.close();
    }

    public void assertCarries() {
        client.send("up");
        assertThat(server.read(2)).isEqualTo("up");
        server.send("down");
        assertThat(client.read(4)).isEqualTo("down");
    }
}
