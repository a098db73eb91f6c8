package headgate.contract;

import static headgate.contract.harness.Http.digest;
import static headgate.contract.harness.Http.get;
import static headgate.contract.harness.Http.length;
import static headgate.contract.harness.Http.noise;
import static headgate.contract.harness.Tunnel.ACCEPT;
import static headgate.contract.harness.Tunnel.UPGRADE;
import static org.assertj.core.api.Assertions.assertThat;

import headgate.contract.harness.Contract;
import headgate.contract.harness.Exchange;
import headgate.contract.harness.Head;
import headgate.contract.harness.Http;
import headgate.contract.harness.Tunnel;
import headgate.contract.harness.Wire;
import org.junit.jupiter.api.Test;

class TunnelTest extends Contract {
    @Test
    void handshakeFieldsPassUnchanged() {
        start();
        String extensions = "Sec-WebSocket-Extensions: permessage-deflate; client_max_window_bits";
        Wire client = send(get("/", "Connection: keep-alive, Upgrade", "Upgrade: WebSocket", extensions));
        Exchange exchange = server.take();
        assertThat(exchange.head().fields()).contains(extensions);
        assertThat(exchange.head().value("Upgrade")).isEqualToIgnoringCase("websocket");
        assertThat(exchange.head().value("Connection")).isEqualToIgnoringCase("upgrade");

        exchange.send(Http.status(101, "Connection: Upgrade", "Upgrade: websocket", "Set-Cookie: a=1", extensions));
        Head head = client.head();
        assertThat(head.status()).isEqualTo(101);
        assertThat(head.fields()).contains("Set-Cookie: a=1", extensions);
        assertThat(head.value("Connection")).isEqualToIgnoringCase("upgrade");
        assertThat(head.names()).contains("upgrade").doesNotContain("content-length", "transfer-encoding");
        new Tunnel(client, exchange.wire()).close();
    }

    @Test
    void bytesThatCameWithTheHeadsAreKept() {
        start();
        Wire client = send(UPGRADE + "eager");
        Exchange exchange = server.take().send(ACCEPT + "hello");
        assertThat(client.head().status()).isEqualTo(101);
        assertThat(client.read(5)).isEqualTo("hello");
        assertThat(exchange.wire().read(5)).isEqualTo("eager");
        new Tunnel(client, exchange.wire()).close();
    }

    @Test
    void bothDirectionsCarryMegabytesAtOnce() {
        start();
        Tunnel tunnel = Tunnel.open(connect(), server);
        String up = noise(6_000_000);
        String down = noise(6_000_001);
        tunnel.client().sendInBackground(up);
        tunnel.server().sendInBackground(down);
        assertThat(digest(tunnel.server().read(up.length()))).isEqualTo(digest(up));
        assertThat(digest(tunnel.client().read(down.length()))).isEqualTo(digest(down));
        tunnel.close();
    }

    @Test
    void lastWordsArriveBeforeTheClose() {
        start();
        Tunnel first = Tunnel.open(connect(), server);
        first.client().send("goodbye").close();
        assertThat(first.server().rest()).isEqualTo("goodbye");
        first.server().close();

        Tunnel second = Tunnel.open(connect(), server);
        second.server().send("farewell").close();
        assertThat(second.client().rest()).isEqualTo("farewell");
        second.client().close();
    }

    @Test
    void resetOnEitherSideEndsTheOther() {
        start();
        Tunnel first = Tunnel.open(connect(), server);
        first.client().reset();
        first.server().assertEnds();

        Tunnel second = Tunnel.open(connect(), server);
        second.server().reset();
        second.client().assertEnds();
    }

    @Test
    void declinedUpgradeLeavesAnOrdinaryConnection() {
        start();
        Wire client = send(UPGRADE);
        server.take().finish(Http.status(426, length(2)) + "no");
        assertThat(client.response().status()).isEqualTo(426);

        client.send(get("/plain"));
        assertThat(server.take("/plain").ok("plain").head().names()).contains("x-forwarded-for");
        client.response().assertOk("plain");
    }

    /** A tunnel that speaks HTTP/2 would carry any number of requests past every route and limit. */
    @Test
    void upgradeToHttp2IsNotPassedOn() {
        start();
        Head seen = forwarded(
                        get("/", "Connection: Upgrade, HTTP2-Settings", "Upgrade: h2c", "HTTP2-Settings: AAMAAABk"))
                .head();
        assertThat(seen.names()).doesNotContain("upgrade", "http2-settings");
    }

    @Test
    void tunnelFreesItsPermit() {
        start(ONE_PERMIT);
        Tunnel tunnel = Tunnel.open(connect(), server);
        forwarded(get("/meanwhile"));
        tunnel.assertCarries();
        tunnel.close();
    }

    @Test
    void holdStreamsKeepsThePermitOfATunnel() {
        start(ONE_PERMIT, "pools.app.limit.hold-streams: true");
        Tunnel tunnel = Tunnel.open(connect(), server);
        Wire next = enqueue(get("/next"));
        tunnel.assertCarries();

        tunnel.client().reset();
        server.take("/next").ok("next");
        next.response().assertOk("next");
    }

    @Test
    void silentTunnelEndsAtTheStallTimeout() {
        start("pools.app.timeouts.stall: 300ms");
        Tunnel tunnel = Tunnel.open(connect(), server);
        tunnel.client().assertEnds();
        tunnel.server().assertEnds();
    }
}
