package headgate.reactive;

import headgate.core.call.Failure;
import headgate.core.call.Pace;
import headgate.core.call.ProxyCall;
import headgate.core.call.Step;
import headgate.core.http.Framing;
import headgate.core.http.RequestHead;
import headgate.limits.Ticket;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.MonoSink;

/**
 * Follows the steps of one {@link ProxyCall}. It hands its {@link Answer} to the filter chain, and writes no response
 * itself, so it can outlive the client and the chain, as {@code on-client-disconnect: hold} needs.
 */
final class CallDriver {
    private final ClientExchange client;
    private final String method;
    private final Inbox requestBody;
    private final SpringResponse response;
    private final ProxyCall call;

    /** Completed once the response has its answer. Null from then on, and once nobody listens. */
    private @Nullable MonoSink<Void> chain;

    private @Nullable WholeBody wholeBody;
    private @Nullable Alarm queueAlarm;
    private @Nullable Attempt attempt;
    private @Nullable Answer answer;
    private Failure lastFailure = Failure.CLIENT_GONE;
    private boolean left;
    private boolean over;

    CallDriver(SpringResponse response, RequestHead head, Inbox requestBody, MonoSink<Void> chain) {
        this.client = response.client();
        this.method = head.method();
        this.requestBody = requestBody;
        this.response = response;
        this.chain = chain;
        this.call = client.loop().gateway.open(client.connection(), head);
    }

    ClientExchange client() {
        return client;
    }

    Loop loop() {
        return client.loop();
    }

    ProxyCall call() {
        return call;
    }

    String method() {
        return method;
    }

    void start() {
        follow(call.start());
    }

    void follow(Step step) {
        switch (step) {
            case Step.ReadBody read -> {
                wholeBody = new WholeBody(this, requestBody, read.length());
                wholeBody.start();
            }
            case Step.Wait wait -> await(wait.ticket());
            case Step.Forward forward -> {
                attempt = new Attempt(this, forward);
                attempt.start();
            }
            case Step.Relay relay -> relay(relay, Objects.requireNonNull(attempt));
            case Step.Tunnel tunnel -> tunnel(tunnel, Objects.requireNonNull(attempt));
            case Step.Reply reply -> reply(reply);
            case Step.Abort _ -> abort();
            case Step.Done _ -> close();
        }
    }

    private void await(Ticket ticket) {
        Alarm alarm = loop().alarm(() -> expireIfDue(ticket));
        queueAlarm = alarm;
        alarm.set(ticket.nanosLeft());
        // Always later: the decision often comes from inside another call, which is giving its permit back.
        ticket.onDecision(() -> loop().later(() -> {
            if (alarm.equals(queueAlarm)) {
                stopWaiting();
                follow(call.decided());
            }
        }));
    }

    private void expireIfDue(Ticket ticket) {
        long left = ticket.nanosLeft();
        if (left == 0) {
            ticket.expire();
        } else if (queueAlarm != null) {
            queueAlarm.set(left);
        }
    }

    private void stopWaiting() {
        if (queueAlarm != null) {
            queueAlarm.dispose();
            queueAlarm = null;
        }
    }

    /** The request's body for one attempt. */
    Upload upload(Framing framing, Outbox server, Runnable progress) {
        if (wholeBody != null) {
            return new Upload(this, wholeBody.replay(), server, Upload.Kind.HELD, progress);
        }
        return framing == Framing.NONE
                ? new Upload(this, Inbox.of(Unpooled.EMPTY_BUFFER), server, Upload.Kind.HELD, progress)
                : new Upload(this, requestBody, server, Upload.Kind.STREAMED, progress);
    }

    private void relay(Step.Relay relay, Attempt from) {
        long length = switch (relay.framing()) {
            case NONE -> 0;
            case LENGTH -> relay.length();
            case CHUNKED, UNTIL_CLOSE -> Answer.UNKNOWN_LENGTH;
        };
        give(new Answer(from.status(), from.phrase(), relay::writeFields, length, relay.closesClient(), from.body()));
    }

    private void tunnel(Step.Tunnel tunnel, Attempt to) {
        to.openTunnel(client.upgrade());
        give(new Answer(to.status(), to.phrase(), tunnel::writeFields, Answer.UNKNOWN_LENGTH, true, to.body()));
    }

    private void reply(Step.Reply reply) {
        ByteBuf body = Unpooled.wrappedBuffer(reply.body());
        int length = body.readableBytes();
        give(new Answer(
                reply.status(), reply.phrase(), reply::writeFields, length, reply.closesClient(), Inbox.of(body)));
    }

    private void give(Answer given) {
        MonoSink<Void> listener = chain;
        if (listener == null) {
            // Nobody is left to hear it, or the client is already being given another.
            given.body().discard();
            call.failed(Failure.CLIENT_GONE);
            abort();
            return;
        }
        chain = null;
        answer = given;
        response.answerWith(given);
        listener.success();
    }

    void attemptFailed(Attempt failed, Failure failure) {
        if (failed.equals(attempt)) {
            fail(failure);
        }
    }

    void fail(Failure failure) {
        if (!over) {
            lastFailure = failure;
            stopWork();
            follow(call.failed(failure));
        }
    }

    /** The chain has ended, having sent a whole response: this call's, or one of a filter's own. */
    void responseSent() {
        if (over) {
            return;
        }
        if (answer != null && answer.body().hasEnded()) {
            follow(call.finished());
        } else {
            clientLeft();
        }
    }

    /** A filter has stopped waiting. Reactor also cancels what has completed, which means nothing. */
    void chainCancelled() {
        if (answer == null) {
            clientLeft();
        }
    }

    /** The client has gone, or the chain no longer wants this call. Safe to repeat. */
    void clientLeft() {
        if (over || left) {
            return;
        }
        left = true;
        chain = null;
        if (answer != null && answer.isTunnel() && attempt != null) {
            attempt.closeTunnel();
            follow(call.finished());
        } else if (call.clientLeft() || answer != null) {
            fail(Failure.CLIENT_GONE);
        }
    }

    private void abort() {
        close();
        if (answer != null) {
            answer.body().fail(lastFailure);
            answer.body().deliver();
        } else if (chain != null) {
            MonoSink<Void> listener = chain;
            chain = null;
            listener.error(new TransferException(Failure.CLIENT_GONE));
        }
    }

    private void stopWork() {
        stopWaiting();
        if (wholeBody != null) {
            wholeBody.stop();
        }
        if (attempt != null) {
            Attempt stopped = attempt;
            attempt = null;
            // An answer's body belongs to the response, which passes on what it can and releases the rest.
            if (answer == null) {
                stopped.abandon();
            } else {
                stopped.disconnect();
            }
        }
    }

    private void close() {
        over = true;
        stopWork();
        call.close();
    }

    /** The pace that the client must take the response at, or null for a tunnel, which has only a stall timeout. */
    @Nullable
    Pace downloadPace() {
        return answer != null && answer.isTunnel() ? null : call.downloadPace();
    }
}
