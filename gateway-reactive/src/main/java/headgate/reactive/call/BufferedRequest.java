package headgate.reactive.call;

import headgate.core.body.BodyPipe;
import headgate.reactive.io.Inbox;
import headgate.reactive.io.PipedBody;

/** Reads a request's body into its pipe before admission, and then passes it on as any piped body. */
final class BufferedRequest extends PipedBody {
    private final CallDriver driver;
    private boolean buffering = true;
    private boolean whole;

    BufferedRequest(CallDriver driver, Inbox from, BodyPipe pipe) {
        super(driver.client().loop(), from, pipe, driver::fail);
        this.driver = driver;
    }

    @Override
    protected void turn() {
        if (buffering) {
            fill();
            if (isStopped()) {
                return;
            }
            whole = from.isExhausted();
            if (!whole && !pipe.isFull()) {
                driver.call().deadlines().fromClient().waiting(true);
                driver.watch().update();
                return;
            }
            buffering = false;
            driver.follow(driver.call().bodyBuffered(whole));
        }
        if (!isStopped()) {
            super.turn();
        }
    }

    @Override
    protected boolean admits(int bytes) {
        return !buffering || driver.call().buffered(bytes);
    }

    /** A body that is sent with a Content-Length has no trailers. */
    @Override
    protected boolean passesTrailers() {
        return !whole;
    }
}
