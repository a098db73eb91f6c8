package headgate.contract;

import static headgate.contract.harness.Http.get;
import static headgate.contract.harness.Http.noise;
import static headgate.contract.harness.Http.post;
import static headgate.contract.harness.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import headgate.contract.harness.Contract;
import headgate.contract.harness.Http;
import headgate.contract.harness.Server;
import headgate.contract.harness.Waiting;
import headgate.contract.harness.Wire;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** The usual server stands behind a Unix socket, whose connections are copied to its port. */
class UnixSocketTest extends Contract {
    private static final String SOCKET = "pools.app.servers: ['unix:App.sock']";

    private ServerSocketChannel listener;

    @Test
    void largeBodiesPassOnAKeptConnection() throws IOException {
        listen();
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
        listen();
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
        listen();
        eventually(() -> fetch(get("/")).assertOk("up"));
    }

    @AfterEach
    void closeListener() throws IOException {
        listener.close();
    }

    private void listen() throws IOException {
        listener = ServerSocketChannel.open(StandardProtocolFamily.UNIX)
                .bind(UnixDomainSocketAddress.of(folder.resolve("App.sock")));
        Waiting.spawn(() -> {
            try {
                while (listener.isOpen()) {
                    SocketChannel unix = listener.accept();
                    SocketChannel tcp =
                            SocketChannel.open(new InetSocketAddress(InetAddress.getLoopbackAddress(), server.port()));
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
