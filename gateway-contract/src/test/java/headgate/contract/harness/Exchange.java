package headgate.contract.harness;

import java.util.concurrent.CompletableFuture;

/** A request whose head has reached a {@link Server}. The test plays the rest of the server's part. */
public final class Exchange {
    private final Wire wire;
    private final Head head;
    private final boolean reused;
    private Message request;

    /** True once the connection may carry another request; false if the test has left it as it was. */
    final CompletableFuture<Boolean> finished = new CompletableFuture<>();

    Exchange(Wire wire, Head head, boolean reused) {
        this.wire = wire;
        this.head = head;
        this.reused = reused;
    }

    public Wire wire() {
        return wire;
    }

    public Head head() {
        return head;
    }

    /** True if an earlier request came on the same connection. */
    public boolean reused() {
        return reused;
    }

    /** Reads the request's body, as far as it arrives. */
    public Message request() {
        if (request == null) {
            request = wire.body(head);
        }
        return request;
    }

    /** Sends a part of the response. */
    public Exchange send(String bytes) {
        wire.send(bytes);
        return this;
    }

    /** Reads the request to its end, sends the last of the response, and keeps the connection for the next request. */
    public Exchange finish(String bytes) {
        request();
        wire.send(bytes);
        finished.complete(true);
        return this;
    }

    public Exchange ok(String body) {
        return finish(Http.ok(body));
    }
}
