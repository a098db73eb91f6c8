package headgate.contract.harness;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import com.sun.net.httpserver.HttpServer;
import io.opentelemetry.proto.collector.trace.v1.ExportTraceServiceRequest;
import io.opentelemetry.proto.trace.v1.Span;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.HexFormat;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** Takes OTLP over HTTP, and decodes it with OpenTelemetry's own schema. */
public final class Collector implements AutoCloseable {
    private final List<Span> spans = new CopyOnWriteArrayList<>();
    private final HttpServer server;
    private volatile int status = 200;

    public Collector() {
        try {
            server = HttpServer.create(
                    new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0, "/v1/traces", exchange -> {
                        try (exchange) {
                            ExportTraceServiceRequest.parseFrom(exchange.getRequestBody())
                                    .getResourceSpansList()
                                    .stream()
                                    .flatMap(resource -> resource.getScopeSpansList().stream())
                                    .forEach(scope -> spans.addAll(scope.getSpansList()));
                            exchange.sendResponseHeaders(status, -1);
                        }
                    });
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        server.start();
    }

    public String url() {
        return "http://127.0.0.1:" + server.getAddress().getPort();
    }

    public void refuse() {
        status = 400;
    }

    /** The spans in the order in which they ended, once there are that many. */
    public List<Span> await(int count) {
        Waiting.eventually(() -> assertThat(spans).hasSize(count));
        return List.copyOf(spans);
    }

    public static String hex(ByteString id) {
        return HexFormat.of().formatHex(id.toByteArray());
    }

    /** Each as {@code name=value}. */
    public static List<String> attributes(Span span) {
        return span.getAttributesList().stream()
                .map(each -> each.getKey() + "="
                        + (each.getValue().hasIntValue()
                                ? Long.toString(each.getValue().getIntValue())
                                : each.getValue().getStringValue()))
                .toList();
    }

    @Override
    public void close() {
        server.stop(0);
    }
}
