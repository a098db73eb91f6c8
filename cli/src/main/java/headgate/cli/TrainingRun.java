package headgate.cli;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import headgate.core.config.ConfigException;
import headgate.core.config.yaml.Addresses;
import headgate.core.process.RunningGateway;
import headgate.core.process.log.Logs;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.HttpURLConnection;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;

/** What the JVM records for an engine's AOT cache: a start, then a fixed number of requests on loopback. */
final class TrainingRun {
    private static final int CLIENTS = 4;
    private static final int REQUESTS_EACH = 150;
    private static final byte[] SMALL = new byte[1024];
    private static final byte[] LARGE = new byte[200_000];

    private TrainingRun() {}

    /** Takes the engine, and a folder for its own files. */
    public static void main(String[] args) {
        int status = 1;
        try {
            train(args[0], Path.of(args[1], "training.yaml"));
            status = 0;
        } catch (IOException | ConfigException | InterruptedException | ExecutionException | RuntimeException e) {
            System.getLogger(TrainingRun.class.getName()).log(System.Logger.Level.ERROR, "training failed", e);
        } finally {
            System.exit(status);
        }
    }

    private static void train(String engine, Path file)
            throws IOException, ConfigException, InterruptedException, ExecutionException {
        Logs.install();
        System.setProperty("sun.net.httpserver.nodelay", "true");
        HttpServer service = HttpServer.create(Addresses.socket("0"), 0, "/", TrainingRun::answer);
        service.start();
        Files.writeString(file, """
                listen: 0
                admin: 0
                pools:
                  app:
                    servers: [%s]
                    limit: {policy: gradient, min-concurrent: 8, queue: {timeout: 10s}}
                routes:
                  - {path: /large, limit: {policy: semaphore, max-concurrent: 1, queue: {timeout: 10s}}}
                  - {path: /upload, limit: {policy: bulkhead, max-concurrent: 64}}
                  - {path: /, methods: [GET]}
                """.formatted(Addresses.print(service.getAddress())));
        Main.commandLine().execute("check", file.toString(), "--print");
        RunCommand run = Main.commandLine()
                .parseArgs("run", file.toString(), "--engine", engine)
                .asCommandLineList()
                .getLast()
                .getCommand();
        try (RunningGateway gateway = run.start();
                ExecutorService clients = Executors.newFixedThreadPool(CLIENTS)) {
            for (Future<Integer> client : IntStream.range(0, CLIENTS)
                    .mapToObj(_ -> clients.submit(() -> load(gateway.proxyAddress())))
                    .toList()) {
                client.get();
            }
            for (String path : new String[] {"/readyz", "/status", "/metrics"}) {
                call(gateway.adminAddress(), path, false);
            }
        }
    }

    private static int load(InetSocketAddress gateway) throws IOException {
        for (int i = 0; i < REQUESTS_EACH; i++) {
            String path = i % 50 == 0 ? "/large" : "/items?page=" + i;
            call(gateway, i % 25 == 1 ? "/upload" : path, i % 25 == 1);
        }
        return REQUESTS_EACH;
    }

    private static void call(InetSocketAddress address, String path, boolean post) throws IOException {
        URI uri = URI.create("http://" + Addresses.print(address) + path);
        HttpURLConnection connection = (HttpURLConnection) uri.toURL().openConnection(Proxy.NO_PROXY);
        if (post) {
            connection.setDoOutput(true);
            connection.getOutputStream().write(SMALL);
        }
        try (InputStream body = connection.getInputStream()) {
            body.transferTo(OutputStream.nullOutputStream());
        }
    }

    private static void answer(HttpExchange exchange) throws IOException {
        try (exchange) {
            exchange.getRequestBody().transferTo(OutputStream.nullOutputStream());
            boolean large = exchange.getRequestURI().getPath().equals("/large");
            exchange.getResponseHeaders().set("Content-Type", "application/octet-stream");
            exchange.sendResponseHeaders(200, large ? 0 : SMALL.length);
            exchange.getResponseBody().write(large ? LARGE : SMALL);
        }
    }
}
