package headgate.reactive.spring;

import headgate.core.call.Failure;
import headgate.core.call.Leg;
import headgate.reactive.client.ClientExchange;
import headgate.reactive.io.DeadlineWatch;
import headgate.reactive.io.Inbox;
import headgate.reactive.io.Pump;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import org.springframework.core.io.buffer.DataBuffer;
import org.springframework.core.io.buffer.DefaultDataBufferFactory;
import reactor.core.CoreSubscriber;
import reactor.core.publisher.Flux;
import reactor.core.publisher.FluxSink;

/** A body as a filter reads it. The pieces are copied to the heap, so a filter that drops one leaks nothing. */
final class InboxFlux extends Flux<DataBuffer> {
    private final ClientExchange client;
    private final Inbox inbox;
    private boolean claimed;

    InboxFlux(ClientExchange client, Inbox inbox) {
        this.client = client;
        this.inbox = inbox;
    }

    /**
     * Takes the body, on its loop. A second taker would get what is left of it, or of a later request, so there is
     * none, unless the body is empty.
     */
    Inbox claim() {
        if (claimed && !inbox.wasEmpty()) {
            throw new IllegalStateException("A body can be read only once. To send it again, cache it first.");
        }
        claimed = true;
        return inbox;
    }

    @Override
    public void subscribe(CoreSubscriber<? super DataBuffer> subscriber) {
        Flux.<DataBuffer>create(sink -> client.loop().run(() -> read(sink))).subscribe(subscriber);
    }

    private void read(FluxSink<DataBuffer> sink) {
        try {
            claim();
        } catch (IllegalStateException e) {
            sink.error(e);
            return;
        }
        Reader reader = new Reader(sink);
        if (reader.isRequest && client.expectsContinue()) {
            client.sendContinue();
        }
        sink.onCancel(() -> client.loop().run(reader::stop));
        sink.onRequest(_ -> client.loop().run(reader));
        if (!reader.isStopped()) {
            reader.start();
        }
    }

    private final class Reader extends Pump {
        private final FluxSink<DataBuffer> sink;
        private final boolean isRequest = inbox.equals(client.body());
        private final DeadlineWatch watch = new DeadlineWatch(client.loop(), client.newDeadlines(), this::fail);
        private long total;

        Reader(FluxSink<DataBuffer> sink) {
            super(inbox);
            this.sink = sink;
        }

        @Override
        protected void turn() {
            long moved = 0;
            ByteBuf piece;
            while (!isStopped() && sink.requestedFromDownstream() > 0 && (piece = from.poll()) != null) {
                byte[] bytes = ByteBufUtil.getBytes(piece);
                piece.release();
                moved += bytes.length;
                if (isRequest && total + moved > client.limits().maxBody()) {
                    fail(Failure.BODY_TOO_LARGE);
                    return;
                }
                sink.next(DefaultDataBufferFactory.sharedInstance.wrap(bytes));
            }
            total += moved;
            Failure failure = from.failure();
            if (failure != null) {
                fail(failure);
            } else if (from.isExhausted()) {
                stop();
                sink.complete();
            } else if (isRequest && !isStopped()) {
                Leg fromClient = watch.deadlines().fromClient();
                fromClient.moved(moved);
                fromClient.waiting(from.isEmpty());
                watch.update();
            }
        }

        @Override
        protected void stopped() {
            watch.stop();
        }

        @Override
        protected void failed(Failure failure) {
            sink.error(new TransferException(failure));
        }
    }
}
