package headgate.reactive.call;

import headgate.core.call.Failure;
import headgate.core.call.Leg;
import headgate.reactive.client.ClientExchange;
import headgate.reactive.client.ClientResponse;
import headgate.reactive.io.DeadlineWatch;
import headgate.reactive.io.Outbox;
import headgate.reactive.io.Pump;
import io.netty.buffer.ByteBuf;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Sends a response's body, or a tunnel's bytes, to the client. */
public final class Download extends Pump {
    private final ClientExchange client;
    private final Outbox to;
    private final boolean bodiless;
    private final Consumer<@Nullable Failure> done;

    /** The call's, or this download's own once it has had to wait with no call running. */
    private @Nullable DeadlineWatch watch;

    private boolean ownsWatch;
    private boolean ended;

    /** {@code done} gets null once the socket has taken the last byte. */
    public Download(
            ClientExchange client,
            ClientResponse response,
            @Nullable DeadlineWatch callWatch,
            Consumer<@Nullable Failure> done) {
        super(response.body());
        this.client = client;
        this.to = client.outbox();
        this.bodiless = response.length() == 0;
        this.watch = callWatch;
        this.done = done;
    }

    @Override
    public void start() {
        // The head leaves at once, with whatever of the body is here.
        send();
        to.writtenBy(this);
        super.start();
    }

    @Override
    protected void turn() {
        if (!ended && !to.isBlocked() && (!from.isEmpty() || from.hasEnded())) {
            send();
        }
        Failure failure = from.failure();
        if (failure != null) {
            fail(failure);
        } else if (ended && to.isDrained()) {
            stop();
            done.accept(null);
        } else if (!isStopped()) {
            report();
        }
    }

    private void send() {
        for (ByteBuf piece = from.poll(); piece != null; piece = from.poll()) {
            if (bodiless) {
                piece.release();
            } else {
                to.write(piece);
            }
        }
        if (from.hasEnded()) {
            ended = true;
            to.end(from.trailers());
        }
        to.flush();
    }

    private void report() {
        if (watch == null || watch.isStopped()) {
            ownsWatch = true;
            watch = new DeadlineWatch(client.loop(), client.newDeadlines(), this::fail);
        }
        Leg toClient = watch.deadlines().toClient();
        toClient.moved(to.takeSent());
        toClient.waiting(to.isBlocked());
        watch.update();
    }

    @Override
    protected void stopped() {
        if (watch != null) {
            watch.deadlines().toClient().waiting(false);
            if (ownsWatch) {
                watch.stop();
            }
        }
    }

    @Override
    protected void failed(Failure failure) {
        done.accept(failure);
    }
}
