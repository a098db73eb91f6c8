package headgate.core.call;

import headgate.core.http.Fields;
import headgate.core.http.Framing;
import headgate.core.http.Protocol;
import headgate.core.http.ServerResponse;
import org.jspecify.annotations.Nullable;

/** Builds the step that passes a server's response on to the client. */
final class Relays {
    private Relays() {}

    /** @param fields as the client gets them, apart from what compression changes */
    static Step of(
            int status,
            ServerResponse response,
            Fields fields,
            Protocol clientProtocol,
            boolean closesClient,
            @Nullable BodyPipes pipes) {
        if (response.isUpgrade()) {
            return (Step.Tunnel) fields::forEach;
        }
        Framing framing = response.framing();
        boolean endsByClosing =
                clientProtocol == Protocol.HTTP_1_0 && (framing == Framing.CHUNKED || framing == Framing.UNTIL_CLOSE);
        var relay = new Step.Relay(response, fields, framing, null, clientProtocol, endsByClosing || closesClient);
        return pipes == null ? relay : pipes.relay(relay, status);
    }
}
