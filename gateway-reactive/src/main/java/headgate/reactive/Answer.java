package headgate.reactive;

import headgate.core.http.Fields;
import io.netty.handler.codec.http.HttpResponseStatus;

/**
 * The response that a call has for its client, from a server or from the gateway itself.
 *
 * @param length the body's length, or {@link #UNKNOWN_LENGTH}
 * @param closes true if the client's connection ends afterwards, which the fields then say
 */
record Answer(int status, String phrase, Fields fields, long length, boolean closes, Inbox body) {
    static final long UNKNOWN_LENGTH = -1;

    boolean isTunnel() {
        return status == HttpResponseStatus.SWITCHING_PROTOCOLS.code();
    }
}
