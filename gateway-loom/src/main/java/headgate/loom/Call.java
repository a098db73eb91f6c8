package headgate.loom;

import headgate.core.call.Failure;
import headgate.core.call.ProxyCall;
import headgate.core.call.Step;
import headgate.core.http.Framing;
import headgate.limits.Ticket;
import java.util.Objects;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One request from its head to its last byte: the steps that the core asks for, one after another on one thread. */
final class Call {
    private static final System.Logger LOG = System.getLogger(Call.class.getName());

    private final ProxyCall call;
    private final Exchange client;
    private final Download download;
    private @Nullable RequestBody body;
    private @Nullable Attempt attempt;

    private Call(ProxyCall call, Exchange client) {
        this.call = call;
        this.client = client;
        this.download = new Download(call, client);
    }

    static void run(Supplier<ProxyCall> opener, Exchange client, Function<ProxyCall, Step> firstStep) {
        client.wakeWhenGone(Thread.currentThread());
        boolean whole = false;
        try (ProxyCall call = opener.get()) {
            whole = new Call(call, client).follow(firstStep.apply(call));
        } catch (RuntimeException e) {
            LOG.log(System.Logger.Level.ERROR, "A call failed because of a bug in Headgate", e);
        } finally {
            if (whole) {
                client.finish();
            } else {
                client.abort();
            }
        }
    }

    /** Returns false if the client must be cut off. */
    private boolean follow(Step first) {
        Step step = first;
        try {
            while (step != Step.Done.DONE && step != Step.Abort.ABORT) {
                try {
                    step = take(step);
                } catch (Cut cut) {
                    endAttempt();
                    step = call.failed(cut.failure());
                }
            }
            return step == Step.Done.DONE;
        } finally {
            endAttempt();
        }
    }

    private Step take(Step step) throws Cut {
        return switch (step) {
            case Step.ReadBody(int length) -> readBody(length);
            case Step.Wait(Ticket ticket) -> awaitTurn(ticket);
            case Step.Forward forward -> forward(forward);
            case Step.Relay relay -> Objects.requireNonNull(attempt).relay(relay);
            case Step.Tunnel tunnel -> Objects.requireNonNull(attempt).tunnel(tunnel);
            case Step.Reply reply -> reply(reply);
            case Step.Abort _, Step.Done _ -> step;
        };
    }

    private Step readBody(int length) throws Cut {
        body().hold(length);
        return call.bodyRead();
    }

    private Step awaitTurn(Ticket ticket) throws Cut {
        Thread thread = Thread.currentThread();
        ticket.onDecision(() -> LockSupport.unpark(thread));
        while (ticket.decision() == null) {
            requireClient();
            long left = ticket.nanosLeft();
            if (left == 0) {
                ticket.expire();
            } else {
                LockSupport.parkNanos(ticket, left);
            }
        }
        return call.decided();
    }

    private Step forward(Step.Forward forward) throws Cut {
        endAttempt();
        requireClient();
        attempt = new Attempt(call, client, download, forward, ServerConnection.lease(forward, client));
        return attempt.forward(forward.framing() == Framing.NONE ? null : body());
    }

    private Step reply(Step.Reply reply) throws Cut {
        endAttempt();
        client.addHead(reply.status(), reply.phrase(), reply::writeFields, Framing.LENGTH, reply.closesClient());
        client.addBody(reply.body());
        download.end(Body.NO_TRAILERS);
        return call.finished();
    }

    private void requireClient() throws Cut {
        if (client.gone()) {
            throw new Cut(Failure.CLIENT_GONE);
        }
    }

    private RequestBody body() {
        if (body == null) {
            body = new RequestBody(call, client);
        }
        return body;
    }

    private void endAttempt() {
        if (attempt != null) {
            attempt.close();
            attempt = null;
        }
    }
}
