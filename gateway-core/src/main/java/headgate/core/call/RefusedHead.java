package headgate.core.call;

import headgate.core.http.ClientRequest;
import headgate.core.http.FieldSink;
import headgate.core.http.Forwarding;
import headgate.core.http.Protocol;
import headgate.core.http.Reason;
import headgate.core.http.RequestHead;
import headgate.core.observe.CallRecord;
import headgate.core.observe.CallTracer;
import java.util.List;

/** A request that an engine's parser refused, of which nothing is known but its connection. */
public final class RefusedHead implements RequestHead {
    private static final ClientRequest UNKNOWN = new ClientRequest(new RefusedHead());

    private RefusedHead() {}

    public static CallRecord record(ClientConnection client, Reason reason) {
        CallNotes notes = new CallNotes(UNKNOWN, Forwarding.of(UNKNOWN, client.peer, List.of()), CallTracer.OFF);
        notes.status = reason.status();
        notes.reason = reason;
        notes.complete = true;
        return notes;
    }

    @Override
    public String method() {
        return "-";
    }

    @Override
    public String target() {
        return "-";
    }

    @Override
    public Protocol protocol() {
        return Protocol.HTTP_1_1;
    }

    @Override
    public boolean streamContinues() {
        return false;
    }

    @Override
    public void forEach(FieldSink sink) {}
}
