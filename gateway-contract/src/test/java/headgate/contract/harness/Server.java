package headgate.contract.harness;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;

/**
 * A server behind the gateway. A test either {@linkplain #take takes} each request and plays the server in step with
 * the client, or gives it a {@linkplain #answer script}.
 */
public final class Server implements AutoCloseable {
    /** Requests for this path are health checks. They are answered apart, and counted nowhere. */
    public static final String HEALTH_PATH = "/alive";

    private final int port = Ports.free();
    private final String scheme;
    private final UnaryOperator<Socket> layer;
    private final BlockingQueue<Exchange> arrivals = new LinkedBlockingQueue<>();
    private final Set<Exchange> unfinished = ConcurrentHashMap.newKeySet();
    private final Set<Wire> connections = ConcurrentHashMap.newKeySet();
    private final Set<Wire> healthConnections = ConcurrentHashMap.newKeySet();
    private final AtomicInteger requests = new AtomicInteger();
    final Queue<AssertionError> complaints = new ConcurrentLinkedQueue<>();
    private volatile Consumer<Exchange> script;
    private volatile int healthStatus = 200;
    private volatile String healthHost = "";
    private volatile boolean ignoring;
    private volatile boolean leaving;
    private ServerSocket listener;
    private CompletableFuture<Void> accepting;

    Server(String scheme, UnaryOperator<Socket> layer) {
        this.scheme = scheme;
        this.layer = layer;
        start();
    }

    public int port() {
        return port;
    }

    public String url() {
        return scheme + "://127.0.0.1:" + port;
    }

    /** Waits for the next request's head. */
    public Exchange take() {
        try {
            Exchange next = arrivals.poll(Waiting.PATIENCE.toMillis(), MILLISECONDS);
            assertThat(next).as("a request at the server").isNotNull();
            return next;
        } catch (InterruptedException e) {
            throw new AssertionError(e);
        }
    }

    /** Waits for the next request's head, which must be for this target. */
    public Exchange take(String target) {
        Exchange next = take();
        assertThat(next.head().target()).isEqualTo(target);
        return next;
    }

    /** Runs the script for each later request, on its connection's thread. */
    public Server answer(Consumer<Exchange> script) {
        this.script = script;
        return this;
    }

    public Server answerWith(String body) {
        return answer(exchange -> exchange.ok(body));
    }

    /** Accepts connections and says nothing on them, whatever arrives. */
    public void ignoreConnections() {
        ignoring = true;
    }

    public void answerHealthWith(int status) {
        healthStatus = status;
    }

    /** The Host of the latest health check, or empty text before the first. */
    public String healthHost() {
        return healthHost;
    }

    /** How many request heads have arrived. */
    public int requests() {
        return requests.get();
    }

    public int openConnections() {
        return connections.size();
    }

    public void closeConnections(Consumer<Wire> how) {
        connections.forEach(how);
    }

    /** Listens again after {@link #close}. */
    public void start() {
        leaving = false;
        try {
            ServerSocket bound = new ServerSocket(port, 1024, InetAddress.getLoopbackAddress());
            listener = bound;
            accepting = CompletableFuture.runAsync(() -> accept(bound), Waiting::spawn);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Dies as a killed process does: connections are reset, and new ones refused. */
    @Override
    public void close() {
        try {
            listener.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        accepting.join();
        connections.forEach(Wire::reset);
        healthConnections.forEach(Wire::reset);
        leaveExchanges();
    }

    /** From now on, the connections that the test has not finished with are only watched for their end. */
    void leaveExchanges() {
        leaving = true;
        unfinished.forEach(exchange -> exchange.finished.complete(false));
    }

    private void accept(ServerSocket bound) {
        while (!bound.isClosed()) {
            try {
                Socket tcp = bound.accept();
                Wire.prepare(tcp);
                Wire wire = new Wire(tcp, layer.apply(tcp));
                connections.add(wire);
                Waiting.spawn(() -> serve(wire));
            } catch (IOException closed) {
                // The loop's condition tells a closed listener from one connection that broke early.
            }
        }
    }

    private void serve(Wire wire) {
        try (wire) {
            boolean reused = false;
            while (!ignoring && serveOne(wire, reused)) {
                reused = true;
            }
            wire.rest();
        } catch (Cut expected) {
            // Every connection ends this way.
        } catch (AssertionError e) {
            // An idle connection may outlast the suite's patience; any other complaint is about the gateway's bytes.
            if (!(e.getCause() instanceof SocketTimeoutException)) {
                complaints.add(e);
            }
        } finally {
            connections.remove(wire);
            healthConnections.remove(wire);
        }
    }

    private boolean serveOne(Wire wire, boolean reused) {
        Exchange exchange = new Exchange(wire, wire.head(), reused);
        if (exchange.head().target().equals(HEALTH_PATH)) {
            healthHost = exchange.head().value("Host");
            healthConnections.add(wire);
            connections.remove(wire);
            wire.send(Http.status(healthStatus, Http.length(0)));
            return true;
        }
        requests.incrementAndGet();
        unfinished.add(exchange);
        try {
            Consumer<Exchange> current = script;
            if (current == null) {
                arrivals.add(exchange);
                // A head may be read only after its call has ended, and then nobody is left to finish it.
                return !leaving && exchange.finished.join();
            }
            current.accept(exchange);
            return exchange.finished.getNow(false);
        } finally {
            unfinished.remove(exchange);
        }
    }
}
