package headgate.loom.call;

import headgate.core.call.Deadlines;
import headgate.core.call.ProxyCall;
import headgate.loom.io.Alarm;
import headgate.loom.io.TransferException;
import headgate.loom.server.ServerCodec;

/** Passes a request's body to one server, as fast as both sides allow. It never waits. */
final class Upload {
    private final ProxyCall call;
    private final Alarm alarm;
    private final RequestBody body;
    private final ServerCodec server;
    private final boolean hasBody;
    private long reported;
    private boolean whole;
    private boolean flushed;

    Upload(ProxyCall call, Alarm alarm, RequestBody body, ServerCodec server, boolean hasBody) {
        this.call = call;
        this.alarm = alarm;
        this.body = body;
        this.server = server;
        this.hasBody = hasBody;
        this.reported = server.sent();
    }

    /** True once the request's end has been written. */
    boolean isWhole() {
        return whole;
    }

    void move() throws TransferException {
        boolean starved = false;
        while (!flushed) {
            if (!whole && !starved && server.hasRoom()) {
                starved = hasBody && !body.passTo(server);
                if (!hasBody || body.ended()) {
                    whole = true;
                    call.requestSent();
                    server.endRequest(body.trailers());
                }
                alarm.shareCarrier();
                continue;
            }
            boolean taken = server.flush() || !hasBody;
            flushed = whole && taken;
            if (hasBody) {
                report(taken, starved && !whole);
            }
            if (whole || starved || !server.hasRoom()) {
                return;
            }
        }
    }

    private void report(boolean taken, boolean starved) {
        Deadlines deadlines = call.deadlines();
        long sent = server.sent();
        deadlines.toServer().moved(sent - reported);
        reported = sent;
        deadlines.toServer().waiting(!taken && server.blocked());
        deadlines.fromClient().waiting(starved && taken);
    }
}
