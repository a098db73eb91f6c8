package headgate.loom.server;

import headgate.core.call.Step;
import headgate.core.upstream.Http2Connections;
import headgate.core.upstream.IdleConnections;
import headgate.core.upstream.StreamLease;
import headgate.loom.io.Alarm;
import headgate.loom.io.Link;
import headgate.loom.io.Loop;
import headgate.loom.io.TransferException;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;

/** One loop's connections to servers. */
public final class Servers implements Loop.Member {
    private final Loop loop;
    private final IdleConnections<Http1Codec> idle = new IdleConnections<>(System::nanoTime);
    private final Http2Connections<Http2Socket> shared;

    public Servers(Loop loop) {
        this.loop = loop;
        this.shared = new Http2Connections<>(System::nanoTime, pooled -> new Http2Socket(loop, pooled));
        loop.add(this);
    }

    /** A kept-alive connection if the step allows one, or else a new one. */
    public ServerCodec connect(Step.Forward forward, Alarm alarm, Wait wait) throws TransferException {
        if (forward.endpoint().isHttp2()) {
            return leaseStream(forward, alarm, wait);
        }
        Http1Codec kept;
        while (!forward.needsNewConnection() && (kept = idle.take(forward.endpoint())) != null) {
            if (!forward.replayable()) {
                kept.poll();
            }
            if (kept.lease(alarm)) {
                return kept;
            }
            kept.close();
        }
        Http1Codec fresh = new Http1Codec(dial(forward, alarm, wait), forward.endpoint(), idle);
        fresh.lease(alarm);
        return fresh;
    }

    private ServerCodec leaseStream(Step.Forward forward, Alarm alarm, Wait wait) throws TransferException {
        StreamLease<Http2Socket> lease = forward.lease(shared);
        CompletableFuture<Http2Socket> ready = lease.ready();
        if (!ready.isDone()) {
            CompletableFuture<?> _ = ready.whenComplete((_, _) -> alarm.ring());
        }
        // If this fails, the core closes the lease.
        while (!ready.isDone()) {
            wait.await();
        }
        if (ready.isCompletedExceptionally()) {
            throw new TransferException(forward.connectFailure(ready.exceptionNow()));
        }
        return new Http2Codec(ready.resultNow(), lease, alarm);
    }

    private Link dial(Step.Forward forward, Alarm alarm, Wait wait) throws TransferException {
        Dial dial = new Dial(loop, forward.endpoint(), alarm::ring);
        try {
            while (dial.link() == null) {
                Throwable cause = dial.failure();
                if (cause != null) {
                    throw new TransferException(forward.connectFailure(cause));
                }
                wait.await();
            }
            return Objects.requireNonNull(dial.link());
        } catch (TransferException e) {
            dial.abandon();
            throw e;
        }
    }

    @Override
    public void sweep(long now) {
        idle.takeExpired().forEach(Http1Codec::close);
        shared.tick();
    }

    @Override
    public void closed() {
        shared.close();
    }

    /** Waits for the call's alarm, and fails if the call should give up. */
    public interface Wait {
        void await() throws TransferException;
    }
}
