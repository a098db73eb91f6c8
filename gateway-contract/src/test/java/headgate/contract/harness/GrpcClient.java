package headgate.contract.harness;

import io.grpc.CallOptions;
import io.grpc.ChannelCredentials;
import io.grpc.ClientCall;
import io.grpc.Grpc;
import io.grpc.ManagedChannel;
import io.grpc.Metadata;
import io.grpc.Status;

/** One grpc-java channel, which never retries by itself. */
public final class GrpcClient implements AutoCloseable {
    private final ManagedChannel channel;

    public GrpcClient(int port, ChannelCredentials credentials) {
        channel = Grpc.newChannelBuilderForAddress("127.0.0.1", port, credentials)
                .disableRetry()
                .build();
    }

    public Call begin(String method, CallOptions options, String... metadata) {
        return new Call(channel.newCall(GrpcPeer.method(method), options), GrpcPeer.metadata(metadata));
    }

    public Call begin(String... metadata) {
        return begin("shop.Cart/Add", CallOptions.DEFAULT, metadata);
    }

    public Call unary(String message, String... metadata) {
        return begin(metadata).send(message).halfClose();
    }

    @Override
    public void close() {
        channel.shutdownNow();
    }

    public static final class Call extends GrpcPeer {
        private final ClientCall<String, String> call;
        private volatile Metadata head;
        private volatile Metadata trailers;

        private Call(ClientCall<String, String> call, Metadata metadata) {
            this.call = call;
            call.start(
                    new ClientCall.Listener<>() {
                        @Override
                        public void onHeaders(Metadata received) {
                            head = received;
                        }

                        @Override
                        public void onMessage(String message) {
                            events.add(message);
                        }

                        @Override
                        public void onClose(Status status, Metadata received) {
                            trailers = received;
                            events.add(status);
                        }
                    },
                    metadata);
        }

        @Override
        void request(int messages) {
            call.request(messages);
        }

        public Call send(String message) {
            call.sendMessage(message);
            return this;
        }

        public boolean isReady() {
            return call.isReady();
        }

        public Call halfClose() {
            call.halfClose();
            return this;
        }

        public void cancel() {
            call.cancel("the test cancels", null);
        }

        /** The one message of a call that ends well. */
        public String answer() {
            String message = receive();
            awaitEnd(Status.Code.OK);
            return message;
        }

        /** Null after a trailers-only answer. */
        public Metadata head() {
            return head;
        }

        public Metadata trailers() {
            return trailers;
        }
    }
}
