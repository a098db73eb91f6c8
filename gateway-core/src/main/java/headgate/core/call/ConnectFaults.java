package headgate.core.call;

import headgate.core.upstream.WrongProtocolException;
import java.net.BindException;
import java.net.SocketException;
import java.net.SocketTimeoutException;
import java.security.cert.CertificateException;
import javax.net.ssl.SSLException;

/** Classifies a failed connect. It reads no exception message, since the system translates those. */
final class ConnectFaults {
    private static final int MAX_CAUSES = 8;

    private ConnectFaults() {}

    static Failure classify(Throwable thrown) {
        Failure failure = Failure.CONNECT_FAILED;
        Throwable cause = thrown;
        for (int depth = 0; cause != null && depth < MAX_CAUSES; depth++, cause = cause.getCause()) {
            if (cause instanceof WrongProtocolException) {
                return Failure.WRONG_PROTOCOL;
            }
            if (cause instanceof SocketTimeoutException) {
                return Failure.CONNECT_TIMEOUT;
            }
            if (cause instanceof CertificateException) {
                return Failure.BAD_CERTIFICATE;
            }
            if (cause instanceof BindException || couldNotOpenSocket(cause)) {
                return Failure.OUT_OF_SOCKETS;
            }
            if (cause instanceof SSLException) {
                failure = Failure.TLS_FAILED;
            }
        }
        return failure;
    }

    /** The JDK has no type for a lack of descriptors. It fails in the call that makes the socket, before any peer. */
    private static boolean couldNotOpenSocket(Throwable cause) {
        StackTraceElement[] frames = cause.getStackTrace();
        return cause instanceof SocketException
                && frames.length > 0
                && frames[0].getMethodName().equals("socket0");
    }
}
