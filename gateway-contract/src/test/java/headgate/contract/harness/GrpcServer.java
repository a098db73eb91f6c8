package headgate.contract.harness;

import io.grpc.Context;
import io.grpc.Deadline;
import io.grpc.HandlerRegistry;
import io.grpc.Metadata;
import io.grpc.ServerCall;
import io.grpc.ServerMethodDefinition;
import io.grpc.Status;
import io.grpc.netty.shaded.io.grpc.netty.NettyServerBuilder;
import io.grpc.protobuf.services.HealthStatusManager;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.Consumer;

/** A grpc-java server with the standard health service. It hands every other call to the test. */
public final class GrpcServer implements AutoCloseable {
    public final HealthStatusManager health = new HealthStatusManager();

    private final io.grpc.Server server;
    private final BlockingQueue<Call> calls = new LinkedBlockingQueue<>();
    private volatile Consumer<Call> script;

    public GrpcServer() {
        this(NettyServerBuilder.forAddress(anyPort()));
    }

    public GrpcServer(NettyServerBuilder builder) {
        HandlerRegistry anyMethod = new HandlerRegistry() {
            @Override
            public ServerMethodDefinition<?, ?> lookupMethod(String name, String authority) {
                return ServerMethodDefinition.create(GrpcPeer.method(name), GrpcServer.this::arrived);
            }
        };
        try {
            server = builder.addService(health.getHealthService())
                    .fallbackHandlerRegistry(anyMethod)
                    .build()
                    .start();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public static InetSocketAddress anyPort() {
        return new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);
    }

    public String url() {
        return "http://127.0.0.1:" + server.getPort();
    }

    public Call take() {
        return GrpcPeer.next(calls);
    }

    /** From now on each unary call is answered with this prefix and its own message. */
    public GrpcServer echo(String prefix) {
        script = call -> {
            String message = call.receive();
            call.awaitEnd(Status.Code.OK);
            call.send(prefix + message).finish(Status.OK);
        };
        return this;
    }

    @Override
    public void close() {
        server.shutdownNow();
    }

    private ServerCall.Listener<String> arrived(ServerCall<String, String> serverCall, Metadata head) {
        Call call = new Call(serverCall, head, Context.current().getDeadline());
        Consumer<Call> scripted = script;
        if (scripted == null) {
            calls.add(call);
        } else {
            Waiting.spawn(() -> scripted.accept(call));
        }
        return new ServerCall.Listener<>() {
            @Override
            public void onMessage(String message) {
                call.events.add(message);
            }

            @Override
            public void onHalfClose() {
                call.events.add(Status.OK);
            }

            @Override
            public void onCancel() {
                call.events.add(Status.CANCELLED);
            }
        };
    }

    public static final class Call extends GrpcPeer {
        public final Metadata head;
        public final Deadline deadline;
        private final ServerCall<String, String> call;
        private boolean headSent;

        private Call(ServerCall<String, String> call, Metadata head, Deadline deadline) {
            this.call = call;
            this.head = head;
            this.deadline = deadline;
        }

        @Override
        void request(int messages) {
            call.request(messages);
        }

        public Call sendHead(String... lines) {
            call.sendHeaders(metadata(lines));
            headSent = true;
            return this;
        }

        public Call send(String message) {
            if (!headSent) {
                sendHead();
            }
            call.sendMessage(message);
            return this;
        }

        public boolean isReady() {
            return call.isReady();
        }

        public void finish(Status status, String... trailers) {
            call.close(status, metadata(trailers));
        }

        /** Waits until the call is cancelled, whatever comes before. */
        public void awaitCancel() {
            while (!Status.CANCELLED.equals(next(events))) {}
        }
    }
}
