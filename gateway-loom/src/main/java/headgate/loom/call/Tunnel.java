package headgate.loom.call;

import headgate.core.call.Deadlines;
import headgate.core.call.Failure;
import headgate.core.call.Leg;
import headgate.core.call.ProxyCall;
import headgate.loom.io.Alarm;
import headgate.loom.io.Inlet;
import headgate.loom.io.Link;
import headgate.loom.io.Outlet;
import headgate.loom.io.TransferException;
import java.nio.ByteBuffer;
import java.util.function.IntConsumer;

/** Copies bytes both ways after a 101. The end of one side's output is passed on, and the tunnel ends with both. */
final class Tunnel {
    private final Alarm alarm;
    private final Flow up;
    private final Flow down;

    Tunnel(ProxyCall call, Alarm alarm, Link client, Link server) {
        this.alarm = alarm;
        Deadlines legs = call.deadlines();
        up = new Flow(client, server, legs.fromClient(), legs.toServer(), call::uploaded, Failure.CLIENT_GONE);
        down = new Flow(server, client, legs.fromServer(), legs.toClient(), call::downloaded, Failure.SERVER_CLOSED);
        client.outlet.listen(alarm::ring);
        server.outlet.listen(alarm::ring);
    }

    void run() throws TransferException {
        while (true) {
            boolean upEnded = up.move();
            if (down.move() && upEnded) {
                return;
            }
            alarm.await();
        }
    }

    private final class Flow {
        private final Inlet from;
        private final Outlet to;
        private final Leg reading;
        private final Leg writing;
        private final IntConsumer counter;
        private final Failure whenBroken;
        private long reported;
        private boolean ended;

        Flow(Link from, Link to, Leg reading, Leg writing, IntConsumer counter, Failure whenBroken) {
            this.from = from.inlet;
            this.to = to.outlet;
            this.reading = reading;
            this.writing = writing;
            this.counter = counter;
            this.whenBroken = whenBroken;
            this.reported = to.outlet.written();
        }

        /** Returns true once the end has been passed on, or the receiver takes no more. */
        boolean move() throws TransferException {
            boolean starved = false;
            while (!ended && !starved && to.drained()) {
                boolean inputEnded = from.ended();
                ByteBuffer piece = from.take(Inlet.CAPACITY);
                if (piece != null) {
                    counter.accept(piece.remaining());
                    to.add(piece).flush();
                    alarm.shareCarrier();
                } else if (inputEnded && from.broken()) {
                    throw new TransferException(whenBroken);
                } else if (inputEnded) {
                    ended = true;
                    to.end();
                } else {
                    starved = true;
                }
            }
            long written = to.written();
            writing.moved(written - reported);
            reported = written;
            writing.waiting(to.blocked());
            // After one side has ended, the stall timeout bounds the silence of the other.
            reading.waiting(starved || ended);
            return to.broken() || (ended && to.drained());
        }
    }
}
