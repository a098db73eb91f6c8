package headgate.core;

import headgate.core.http.FieldSink;
import headgate.core.http.Framing;
import headgate.core.http.Protocol;
import headgate.core.http.ServerResponse;

/** A server's response on its way to the client. */
record Relayed(ServerResponse response, Protocol clientProtocol, boolean closesClient) implements Step.Relay {
    @Override
    public void writeFields(FieldSink sink) {
        response.writeFields(sink);
        if (closesClient && clientProtocol != Protocol.HTTP_2) {
            sink.add("Connection", "close");
        }
    }

    @Override
    public Framing framing() {
        return response.framing();
    }

    @Override
    public long length() {
        return response.length();
    }

    @Override
    public boolean keepsServer() {
        return response.isPersistent();
    }
}
