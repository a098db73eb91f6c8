package headgate.contract;

import static headgate.contract.harness.Http.get;
import static headgate.contract.harness.Http.noise;
import static headgate.contract.harness.Http.post;
import static headgate.contract.harness.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import headgate.contract.harness.Http;
import headgate.contract.harness.Http2Client;
import headgate.contract.harness.Http2Contract;
import headgate.contract.harness.Http2Server;
import headgate.contract.harness.Server;
import headgate.contract.harness.Waiting;
import headgate.contract.harness.Wire;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.StandardProtocolFamily;
import java.net.URI;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** A server stands behind a Unix socket, whose connections are copied to its port. */
class UnixSocketTest extends Http2Contract {
    private static final String SOCKET = "pools.app.servers: ['unix:App.sock']";
    private static final String HTTP2 = "pools.app.protocol: http2";

    private ServerSocketChannel listener;

    @Test
    void largeBodiesPassOnAKeptConnection() throws IOException {
        listen(server.port());
        start(SOCKET, "pools.app.host: server");
        String body = noise(3_000_000);
        server.answer(exchange -> exchange.ok(exchange.head().value("Host")
                + exchange.reused()
                + exchange.request().body()));

        Wire client = connect();
        client.sendInBackground(post("/", body)).response().assertOk("localhostfalse" + body);
        client.sendInBackground(post("/", body)).response().assertOk("localhosttrue" + body);
        assertThat(pool().servers().getFirst().url()).isEqualTo("unix:" + folder.resolve("App.sock"));

        server.closeConnections(Wire::close);
        eventually(
                () -> assertThat(pool().servers().getFirst().idleConnections()).isZero());
    }

    @Test
    void aTunnelAndACutBodyBehaveAsOverTcp() throws IOException {
        listen(server.port());
        start(SOCKET);
        String[] upgrade = {"Connection: Upgrade", "Upgrade: websocket"};
        Wire client = send(get("/", upgrade));
        Wire far = server.take().send(Http.status(101, upgrade)).wire();
        assertThat(client.head().status()).isEqualTo(101);
        client.send("last").halfClose();
        assertThat(far.rest()).isEqualTo("last");
        far.send("word").close();
        assertThat(client.rest()).isEqualTo("word");

        Wire other = send(get("/"));
        server.take().send(Http.status(200, Http.length(10)) + "half").wire().close();
        other.response().assertCut();
    }

    @Test
    void aSocketThatComesLaterIsFoundByItsHealthCheck() throws IOException {
        start(SOCKET);
        fetch(get("/")).assertOwn(502, "connect-failed");
        reload(SOCKET, "pools.app.health: {path: " + Server.HEALTH_PATH + ", every: 50ms}");
        eventually(() -> fetch(get("/")).assertOwn(503, "no-healthy-server"));

        server.answerWith("up");
        listen(server.port());
        eventually(() -> fetch(get("/")).assertOk("up"));
    }

    @Test
    void http2CallsShareAConnection() throws IOException {
        Http2Server peer = listenWithHttp2();
        start(SOCKET, HTTP2);
        String body = noise(300_000);
        Wire uploader = connect().sendInBackground(post("/", body));
        Http2Server.Stream upload = peer.take();
        upload.request().assertBody(body);
        upload.ok("stored");
        uploader.response().assertOk("stored");

        Http2Client client = new Http2Client(connect());
        var whole = client.get("/whole");
        Http2Server.Stream first = peer.take();
        var cut = client.get("/cut");
        Http2Server.Stream second = peer.take();
        assertThat(second.sharesConnectionWith(first)).isTrue();
        first.ok("whole");
        whole.response().assertOk("whole");
        second.fields(":status: 200").data("half").closeConnection();
        cut.response().assertCut();
    }

    @Test
    void healthIsAskedOverHttp2() throws IOException {
        Http2Server peer = listenWithHttp2();
        start(SOCKET, HTTP2, "pools.app.health: {path: /alive, every: 50ms}");
        for (int status : List.of(503, 200)) {
            eventually(() -> {
                Http2Server.Stream check = peer.take();
                assertThat(check.head).contains(":authority: localhost");
                check.lastFields(":status: " + status);
                assertThat(pool().servers().getFirst().healthy()).isEqualTo(status == 200);
            });
        }
    }

    @AfterEach
    void closeListener() throws IOException {
        listener.close();
    }

    private Http2Server listenWithHttp2() throws IOException {
        Http2Server peer = closedAfterwards(new Http2Server(10));
        listen(URI.create(peer.url()).getPort());
        return peer;
    }

    private void listen(int port) throws IOException {
        listener = ServerSocketChannel.open(StandardProtocolFamily.UNIX)
                .bind(UnixDomainSocketAddress.of(folder.resolve("App.sock")));
        Waiting.spawn(() -> {
            try {
                while (listener.isOpen()) {
                    SocketChannel unix = listener.accept();
                    SocketChannel tcp =
                            SocketChannel.open(new InetSocketAddress(InetAddress.getLoopbackAddress(), port));
                    Waiting.spawn(() -> copy(unix, tcp));
                    Waiting.spawn(() -> {
                        try (unix;
                                tcp) {
                            copy(tcp, unix);
                        } catch (IOException closed) {
                            // Nothing is left to do.
                        }
                    });
                }
            } catch (IOException closed) {
                // The test is over.
            }
        });
    }

    private static void copy(SocketChannel from, SocketChannel to) {
        ByteBuffer buffer = ByteBuffer.allocate(64 * 1024);
        try {
            while (from.read(buffer.clear()) >= 0) {
                to.write(buffer.flip());
            }
            to.shutdownOutput();
        } catch (IOException cut) {
            // The other direction closes both.
        }
    }
}
