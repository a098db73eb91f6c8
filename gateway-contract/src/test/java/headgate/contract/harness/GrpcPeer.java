package headgate.contract.harness;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import io.grpc.Metadata;
import io.grpc.MethodDescriptor;
import io.grpc.Status;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;

/** One end of a gRPC call, which a test reads event by event. On the wire all four kinds of call look the same. */
public abstract class GrpcPeer {
    static final MethodDescriptor.Marshaller<String> TEXT = new MethodDescriptor.Marshaller<>() {
        @Override
        public InputStream stream(String value) {
            return new ByteArrayInputStream(value.getBytes(ISO_8859_1));
        }

        @Override
        public String parse(InputStream stream) {
            try {
                return new String(stream.readAllBytes(), ISO_8859_1);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    };

    /** Messages, and last a {@link Status}. A server takes OK for the end of its client's messages. */
    final BlockingQueue<Object> events = new LinkedBlockingQueue<>();

    static MethodDescriptor<String, String> method(String name) {
        return MethodDescriptor.newBuilder(TEXT, TEXT)
                .setFullMethodName(name)
                .setType(MethodDescriptor.MethodType.BIDI_STREAMING)
                .build();
    }

    public static Metadata.Key<String> key(String name) {
        return Metadata.Key.of(name, Metadata.ASCII_STRING_MARSHALLER);
    }

    /** From lines such as {@code x-tenant: acme}. */
    static Metadata metadata(String... lines) {
        Metadata metadata = new Metadata();
        for (String line : lines) {
            String[] nameAndValue = line.split(": ", 2);
            metadata.put(key(nameAndValue[0]), nameAndValue[1]);
        }
        return metadata;
    }

    static <T> T next(BlockingQueue<T> queue) {
        try {
            T next = queue.poll(Waiting.PATIENCE.toMillis(), TimeUnit.MILLISECONDS);
            assertThat(next).as("what gRPC was waited on for").isNotNull();
            return next;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new AssertionError(e);
        }
    }

    abstract void request(int messages);

    public String receive() {
        request(1);
        Object event = next(events);
        assertThat(event).isInstanceOf(String.class);
        return (String) event;
    }

    /** Waits for the end, before which no message may come. */
    public Status awaitEnd(Status.Code expected) {
        request(1);
        Object event = next(events);
        assertThat(event).isInstanceOf(Status.class);
        assertThat(((Status) event).getCode()).as("%s", event).isEqualTo(expected);
        return (Status) event;
    }
}
