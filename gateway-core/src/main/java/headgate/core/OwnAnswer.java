package headgate.core;

import headgate.core.http.ClientRequest;
import headgate.core.http.FieldSink;
import headgate.core.http.Problem;
import headgate.core.http.Protocol;
import headgate.core.http.Reason;
import java.nio.ByteBuffer;

/** The gateway's own answer to one request. */
record OwnAnswer(Reason reason, ClientRequest request, String requestId, boolean closesClient) implements Step.Reply {
    @Override
    public int status() {
        return reason.status();
    }

    @Override
    public String phrase() {
        return reason.phrase();
    }

    @Override
    public void writeFields(FieldSink sink) {
        Problem.of(reason)
                .writeFields(sink, requestId, closesClient && request.head().protocol() != Protocol.HTTP_2);
    }

    @Override
    public ByteBuffer body() {
        ByteBuffer body = Problem.of(reason).body();
        return request.isHead() ? body.limit(0) : body;
    }
}
