package headgate.core.upstream;

import java.io.IOException;

/** A server took the connection, and does not speak HTTP/2 on it. */
public final class WrongProtocolException extends IOException {
    private static final long serialVersionUID = 1L;

    WrongProtocolException(String sign) {
        super(sign);
    }
}
