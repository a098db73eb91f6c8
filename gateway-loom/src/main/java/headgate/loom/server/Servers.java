package headgate.loom.server;

import headgate.core.call.Step;
import headgate.core.upstream.IdleConnections;
import headgate.loom.io.Alarm;
import headgate.loom.io.Link;
import headgate.loom.io.Loop;
import headgate.loom.io.TransferException;
import java.util.Objects;

/** One loop's connections to servers. */
public final class Servers implements Loop.Member {
    private final Loop loop;
    private final IdleConnections<Http1Codec> idle = new IdleConnections<>(System::nanoTime);

    public Servers(Loop loop) {
        this.loop = loop;
        loop.add(this);
    }

    /** A kept-alive connection if the step allows one, or else a new one. */
    public ServerCodec connect(Step.Forward forward, Alarm alarm, Wait wait) throws TransferException {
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
    }

    /** Waits for the call's alarm, and fails if the call should give up. */
    public interface Wait {
        void await() throws TransferException;
    }
}
