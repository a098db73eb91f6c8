package headgate.perf.jmh;

import headgate.core.call.ClientConnection;
import headgate.core.call.ProxyCall;
import headgate.core.call.Step;
import headgate.core.config.Config;
import headgate.core.config.ConfigException;
import headgate.core.config.ConfigSource;
import headgate.core.config.yaml.ConfigFile;
import headgate.core.gateway.Dependencies;
import headgate.core.gateway.Gateway;
import headgate.core.http.FieldSink;
import headgate.core.http.Fields;
import headgate.core.http.Protocol;
import headgate.core.http.RequestHead;
import headgate.core.metrics.Telemetry;
import headgate.core.upstream.NameLookup;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;
import org.openjdk.jmh.infra.Blackhole;

/**
 * Everything that the core does for one proxied GET, with no sockets: routing, admission, the choice of a server, both
 * sets of fields, and metrics. With {@code -prof gc}, {@code gc.alloc.rate.norm} is the bytes allocated per call.
 */
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@Warmup(iterations = 3, time = 1)
@Measurement(iterations = 5, time = 1)
@Fork(1)
@State(Scope.Benchmark)
@SuppressWarnings("NullAway.Init") // JMH sets the parameter and calls open().
public class CallBenchmark {
    private static final String YAML = """
            pools:
              shop:
                servers: [http://127.0.0.1:9001, http://127.0.0.1:9002]
                limit: {policy: POLICY, max-concurrent: 1000, min-concurrent: 64}
            routes:
              - {path: /checkout, pool: shop, priority: critical}
              - {path: /, pool: shop}
            """;
    private static final RequestHead REQUEST = new Get();
    private static final Fields RESPONSE = sink -> {
        sink.add("Date", "Thu, 01 Jan 2026 00:00:00 GMT");
        sink.add("Content-Type", "application/json");
        sink.add("Content-Length", "1024");
    };

    @Param({"none", "bulkhead", "semaphore", "gradient"})
    public String policy;

    private Telemetry telemetry;
    private Gateway gateway;
    private ClientConnection client;
    private FieldSink wire;

    @Setup
    public void open(Blackhole blackhole) throws ConfigException {
        Config config = ConfigFile.parse(YAML.replace("POLICY", policy));
        telemetry = new Telemetry();
        gateway = new Gateway(
                new Unchanging(config), config, new Dependencies(telemetry, System::nanoTime, NameLookup.SYSTEM, null));
        client = Objects.requireNonNull(
                gateway.listeners().getFirst().accept(new InetSocketAddress(InetAddress.getLoopbackAddress(), 50_000)));
        wire = (name, value) -> {
            blackhole.consume(name);
            blackhole.consume(value);
        };
    }

    @TearDown
    public void close() {
        client.close();
        gateway.close();
        telemetry.close();
    }

    /** The casts fail if a call is ever refused, so that no cheaper path can pass for this one. */
    @Benchmark
    public Step call() {
        try (ProxyCall call = gateway.open(client, REQUEST)) {
            Step.Forward forward = (Step.Forward) call.start();
            call.connected(true);
            forward.writeFields(wire);
            call.requestSent();
            Step.Relay relay = (Step.Relay) call.responded(200, Protocol.HTTP_1_1, RESPONSE);
            relay.writeFields(wire);
            call.downloaded(1024);
            call.serverFinished();
            return call.finished();
        }
    }

    private record Get() implements RequestHead {
        @Override
        public String method() {
            return "GET";
        }

        @Override
        public String target() {
            return "/products/42?colour=blue";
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
            sink.add("Host", "shop.example.com");
            sink.add("User-Agent", "Mozilla/5.0");
            sink.add("Accept", "application/json");
            sink.add("Accept-Encoding", "gzip, br");
            sink.add("Cookie", "session=0123456789abcdef");
        }
    }

    private record Unchanging(Config load) implements ConfigSource {
        @Override
        public @Nullable Path file() {
            return null;
        }
    }
}
