package headgate.core.admin;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import headgate.core.call.ClientConnection;
import headgate.core.call.Failure;
import headgate.core.call.ProxyCall;
import headgate.core.call.Step;
import headgate.core.config.ConfigException;
import headgate.core.config.yaml.ConfigFile;
import headgate.core.gateway.ProxyPort;
import headgate.core.gateway.ReloadResult;
import headgate.core.http.FieldSink;
import headgate.core.http.Protocol;
import headgate.core.http.RequestHead;
import headgate.core.process.RunningGateway;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Locale;

/** A real gateway with its admin port open. The test plays the engine, so nothing is sent to the servers named. */
final class AdminRig implements AutoCloseable {
    static final String SHOP = """
            pools:
              shop:
                servers: [http://127.0.0.1:9000]
                limit: {policy: bulkhead, max-concurrent: 2}
            routes:
              - {name: reports, path: /reports, pool: shop, priority: low, limit: {policy: gradient}}
              - {name: items, path: /items, pool: shop}
            """;

    record Response(int status, String head, String body) {}

    final RunningGateway running;
    private final Path file;
    private final ClientConnection client;

    AdminRig(Path directory, String yaml) throws IOException, ConfigException {
        file = directory.resolve("headgate.yaml");
        save(yaml);
        ConfigFile source = new ConfigFile(file);
        running = RunningGateway.start(source, source.load(), _ -> new IdlePort());
        client = running.gateway()
                .listeners()
                .getFirst()
                .accept(new InetSocketAddress(InetAddress.getLoopbackAddress(), 1));
    }

    void save(String yaml) throws IOException {
        Path next = Files.writeString(file.resolveSibling("next"), "admin: 127.0.0.1:0\n" + yaml);
        Files.move(next, file, StandardCopyOption.ATOMIC_MOVE);
    }

    void reload(String yaml) throws IOException {
        save(yaml);
        assertThat(running.gateway().reload()).isInstanceOf(ReloadResult.Applied.class);
    }

    String authority() {
        return "127.0.0.1:" + running.adminAddress().getPort();
    }

    Socket connect() throws IOException {
        Socket socket = new Socket(
                running.adminAddress().getAddress(), running.adminAddress().getPort());
        socket.setSoTimeout(60_000);
        return socket;
    }

    /** Sends a request such as {@code "GET /status"}. Host is the port's own unless the first field gives one. */
    Response send(String request, String... fields) throws IOException {
        StringBuilder text = new StringBuilder(request + " HTTP/1.1\r\n");
        if (fields.length == 0 || !fields[0].startsWith("Host:")) {
            text.append("Host: " + authority() + "\r\n");
        }
        for (String field : fields) {
            text.append(field).append("\r\n");
        }
        try (Socket socket = connect()) {
            socket.getOutputStream().write((text + "Connection: close\r\n\r\n").getBytes(UTF_8));
            String[] parts = new String(socket.getInputStream().readAllBytes(), UTF_8).split("\r\n\r\n", 2);
            return new Response(
                    Integer.parseInt(parts[0].substring(9, 12)), parts[0].toLowerCase(Locale.ROOT), parts[1]);
        }
    }

    /** One whole call, which the server answers with {@code status} unless the gateway answers first. */
    void call(String target, int status) {
        try (ProxyCall call = open(target)) {
            if (call.start() instanceof Step.Forward) {
                call.connected(false);
                call.requestSent();
                answer(call, status);
            }
            call.finished();
        }
    }

    /** A call that its server has been sent, and has yet to answer. */
    ProxyCall hang(String target) {
        ProxyCall call = open(target);
        assertThat(call.start()).isInstanceOf(Step.Forward.class);
        call.connected(false);
        call.requestSent();
        return call;
    }

    static void answer(ProxyCall call, int status) {
        call.responded(status, Protocol.HTTP_1_1, sink -> sink.add("Content-Length", "0"));
        call.serverFinished();
        call.finished();
    }

    /** One whole call, of which every attempt fails. */
    void fail(String target, Failure failure) {
        try (ProxyCall call = open(target)) {
            Step step = call.start();
            while (step instanceof Step.Forward) {
                step = call.failed(failure);
            }
            call.finished();
        }
    }

    ProxyCall open(String target) {
        return running.gateway().open(client, new Get(target));
    }

    @Override
    public void close() {
        running.close();
    }

    private record Get(String target) implements RequestHead {
        @Override
        public String method() {
            return "GET";
        }

        @Override
        public Protocol protocol() {
            return Protocol.HTTP_1_1;
        }

        @Override
        public boolean streamContinues() {
            return false;
        }

        @Override
        public void forEach(FieldSink sink) {
            sink.add("Host", "shop.test");
        }
    }

    private static final class IdlePort implements ProxyPort {
        @Override
        public InetSocketAddress address() {
            return new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);
        }

        @Override
        public void stopAccepting() {}

        @Override
        public void close() {}
    }
}
