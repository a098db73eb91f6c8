package headgate.reactive.client;

import headgate.core.http.Fields;
import headgate.reactive.io.Inbox;
import io.netty.handler.codec.http.HttpResponseStatus;

/**
 * The response that a call has for its client, from a server or from the gateway itself.
 *
 * @param length the body's length, or {@link #UNKNOWN_LENGTH}
 * @param closes true if the client's connection ends afterwards, which the fields then say
 */
public record ClientResponse(int status, String phrase, Fields fields, long length, boolean closes, Inbox body) {
    public static final long UNKNOWN_LENGTH = -1;

    public boolean isTunnel() {
        return status == HttpResponseStatus.SWITCHING_PROTOCOLS.code();
    }
}
