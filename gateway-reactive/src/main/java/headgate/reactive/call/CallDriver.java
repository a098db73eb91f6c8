package headgate.reactive.call;

import headgate.core.body.BodyPipe;
import headgate.core.call.Failure;
import headgate.core.call.ProxyCall;
import headgate.core.call.Step;
import headgate.core.http.Fields;
import headgate.core.http.Framing;
import headgate.limits.Ticket;
import headgate.reactive.client.ClientExchange;
import headgate.reactive.client.ClientResponse;
import headgate.reactive.io.Alarm;
import headgate.reactive.io.DeadlineWatch;
import headgate.reactive.io.Inbox;
import headgate.reactive.io.Outbox;
import headgate.reactive.io.PipedBody;
import headgate.reactive.server.ResponseHead;
import headgate.reactive.server.ServerConnections;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Follows the steps of one {@link ProxyCall}. It hands its {@link ClientResponse} to a listener, and writes none of it
 * itself, so it can outlive the client and the filter chain, as {@code on-client-disconnect: hold} needs.
 */
public final class CallDriver {
    /** Passes the response on. It hears nothing once it has called {@link #clientLeft}. */
    public interface Listener {
        void answered(ClientResponse response);

        /** The client must be cut off, whether or not it has been answered. */
        void aborted(Failure failure);
    }

    private final ClientExchange client;
    private final ServerConnections servers;
    private final String method;
    private final Inbox requestBody;
    private final Listener listener;
    private final ProxyCall call;
    private final DeadlineWatch watch;

    private @Nullable WholeBody wholeBody;
    private @Nullable BufferedRequest bufferedRequest;
    private @Nullable PipedBody pipedResponse;
    private @Nullable Alarm queueAlarm;
    private @Nullable ServerExchange exchange;
    private @Nullable ClientResponse answer;
    private Failure lastFailure = Failure.CLIENT_GONE;

    /** The client has the gateway's own answer, and the call only waits for the server to finish its work. */
    private boolean awaitsServerOnly;

    private boolean left;
    private boolean over;

    public CallDriver(
            ProxyCall call,
            ServerConnections servers,
            ClientExchange client,
            String method,
            Inbox requestBody,
            Listener listener) {
        this.client = client;
        this.servers = servers;
        this.method = method;
        this.requestBody = requestBody;
        this.listener = listener;
        this.call = call;
        this.watch = new DeadlineWatch(client.loop(), call.deadlines(), this::fail);
    }

    ClientExchange client() {
        return client;
    }

    ProxyCall call() {
        return call;
    }

    String method() {
        return method;
    }

    DeadlineWatch watch() {
        return watch;
    }

    /** What times the client's taking of the response, or null if that is no longer this call's concern. */
    public @Nullable DeadlineWatch downloadWatch() {
        return over || left || awaitsServerOnly ? null : watch;
    }

    public void start() {
        follow(call.start());
    }

    void follow(Step step) {
        switch (step) {
            case Step.ReadBody read -> {
                wholeBody = new WholeBody(this, requestBody, read.length());
                wholeBody.start();
            }
            case Step.BufferBody buffer -> {
                if (buffer.sendsContinue()) {
                    client.sendContinue();
                }
                bufferedRequest = new BufferedRequest(this, requestBody, buffer.pipe());
                bufferedRequest.start();
            }
            case Step.Wait wait -> await(wait.ticket());
            case Step.Forward forward -> {
                exchange = new ServerExchange(this, forward);
                exchange.start(servers);
            }
            case Step.Relay relay -> relay(relay, Objects.requireNonNull(exchange));
            case Step.Tunnel tunnel -> tunnel(tunnel, Objects.requireNonNull(exchange));
            case Step.Reply reply -> reply(reply);
            case Step.Abort _ -> abort();
            case Step.Done _ -> close();
        }
        watch.update();
    }

    private void await(Ticket ticket) {
        Alarm alarm = client.loop().alarm(() -> expireIfDue(ticket));
        queueAlarm = alarm;
        alarm.set(ticket.nanosLeft());
        // Always later: the decision often comes from inside another call, which is giving its permit back.
        ticket.onDecision(() -> client.loop().later(() -> {
            if (alarm.equals(queueAlarm)) {
                stopWaiting();
                follow(call.decided());
            }
        }));
    }

    private void expireIfDue(Ticket ticket) {
        long nanos = ticket.nanosLeft();
        if (nanos == 0) {
            ticket.expire();
        } else if (queueAlarm != null) {
            queueAlarm.set(nanos);
        }
    }

    private void stopWaiting() {
        if (queueAlarm != null) {
            queueAlarm.dispose();
            queueAlarm = null;
        }
    }

    /** Until an upload takes the request's body, what arrives of it is held. */
    void holdRequestBody() {
        if (wholeBody == null && bufferedRequest == null && !requestBody.wasEmpty()) {
            Runnable report = () -> {
                call.holdsUnsent(requestBody.size());
                watch.update();
            };
            requestBody.readBy(report);
            report.run();
        }
    }

    /** The request's body for one attempt. */
    Upload upload(Framing framing, Outbox server) {
        if (wholeBody != null) {
            return new Upload(this, wholeBody.replay(), server, Upload.Kind.HELD);
        }
        return framing == Framing.NONE
                ? new Upload(this, Inbox.of(Unpooled.EMPTY_BUFFER), server, Upload.Kind.HELD)
                : new Upload(
                        this,
                        bufferedRequest == null ? requestBody : bufferedRequest.out(),
                        server,
                        Upload.Kind.STREAMED);
    }

    private void relay(Step.Relay relay, ServerExchange from) {
        long length = switch (relay.framing()) {
            case NONE -> 0;
            case LENGTH -> relay.length();
            case CHUNKED, UNTIL_CLOSE -> ClientResponse.UNKNOWN_LENGTH;
        };
        ResponseHead head = from.head();
        Inbox body = from.body();
        BodyPipe pipe = relay.pipe();
        if (pipe != null) {
            pipedResponse = new PipedBody(client.loop(), body, pipe, this::fail);
            body = pipedResponse.out();
            pipedResponse.start();
        }
        if (!over) {
            give(new ClientResponse(
                    head.status(), head.phrase(), relay::writeFields, length, relay.closesClient(), body));
        }
    }

    private void tunnel(Step.Tunnel tunnel, ServerExchange to) {
        to.openTunnel(client.upgrade());
        ResponseHead head = to.head();
        give(new ClientResponse(
                head.status(), head.phrase(), tunnel::writeFields, ClientResponse.UNKNOWN_LENGTH, true, to.body()));
    }

    private void reply(Step.Reply reply) {
        awaitsServerOnly = reply.keepsAttempt();
        if (bufferedRequest != null && !awaitsServerOnly) {
            bufferedRequest.stop();
        }
        ByteBuf body = Unpooled.wrappedBuffer(reply.body());
        int length = body.readableBytes();
        give(new ClientResponse(
                reply.status(), reply.phrase(), reply::writeFields, length, reply.closesClient(), Inbox.of(body)));
    }

    private void give(ClientResponse given) {
        if (!left) {
            answer = given;
            listener.answered(given);
            return;
        }
        given.body().discard();
        if (!awaitsServerOnly) {
            call.failed(Failure.CLIENT_GONE);
            close();
        }
    }

    void exchangeFailed(ServerExchange failed, Failure failure) {
        if (failed.equals(exchange)) {
            fail(failure);
        }
    }

    public void fail(Failure failure) {
        if (over) {
            return;
        }
        lastFailure = failure;
        Step next = call.failed(failure);
        if (!(next instanceof Step.Reply reply && reply.keepsAttempt())) {
            stopWork();
        }
        follow(next);
    }

    /** The client has been sent a whole response: this call's, or one of a filter's own. */
    public void responseSent() {
        if (!over && !awaitsServerOnly && answer != null && answer.body().hasEnded()) {
            follow(call.finished());
        } else {
            clientLeft();
        }
    }

    /** The server's half of a tunnel has been passed on to its end. The action runs once the client's half has too. */
    public void whenTunnelEnds(Runnable action) {
        if (exchange == null) {
            action.run();
        } else {
            exchange.whenSettled(action);
        }
    }

    /** True if a client that ends its input now counts as having left. */
    public boolean clientEndedInput() {
        boolean hasLeft = over || awaitsServerOnly || call.clientEndedInput();
        watch.update();
        return hasLeft;
    }

    /** The client has gone, or the listener no longer wants this call. Safe to repeat. */
    public void clientLeft() {
        if (over || left) {
            return;
        }
        left = true;
        if (awaitsServerOnly) {
            return;
        }
        if (answer != null && answer.isTunnel() && exchange != null) {
            exchange.closeTunnel(() -> follow(call.finished()));
        } else if (call.clientLeft() || answer != null) {
            fail(Failure.CLIENT_GONE);
        }
    }

    private void abort() {
        Fields trailers = call.abortTrailers();
        close();
        if (answer != null && trailers != null && !left && !answer.body().hasEnded()) {
            answer.body().end(trailers);
            answer.body().deliver();
            return;
        }
        if (answer != null) {
            answer.body().fail(lastFailure);
            answer.body().deliver();
        }
        if (!left) {
            listener.aborted(lastFailure);
        }
    }

    private void stopWork() {
        stopWaiting();
        if (wholeBody != null) {
            wholeBody.stop();
        }
        if (exchange != null) {
            ServerExchange stopped = exchange;
            exchange = null;
            // A relayed body belongs to the response, which passes on what it can and releases the rest.
            if (answer == null || awaitsServerOnly) {
                stopped.abandon();
            } else {
                stopped.disconnect();
            }
        }
    }

    private void close() {
        over = true;
        watch.stop();
        stopWork();
        if (bufferedRequest != null) {
            bufferedRequest.stop();
        }
        if (pipedResponse != null) {
            pipedResponse.discard();
        }
        call.close();
    }
}
