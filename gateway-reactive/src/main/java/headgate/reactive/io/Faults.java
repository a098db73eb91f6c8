package headgate.reactive.io;

import io.netty.handler.codec.DecoderException;
import io.netty.handler.codec.http2.Http2CodecUtil;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Logs what should not happen, at most once a second, since it may happen for every request. */
public final class Faults {
    private static final System.Logger LOG = System.getLogger("headgate.reactive");
    private static final long PAUSE_NANOS = TimeUnit.SECONDS.toNanos(1);

    private static volatile long quietUntil = System.nanoTime();

    private Faults() {}

    /** Resets and malformed input from a peer are expected, and are not logged. */
    public static void reportIfOurs(Throwable cause) {
        Throwable root = cause instanceof DecoderException && cause.getCause() != null ? cause.getCause() : cause;
        if (!(root instanceof IOException) && Http2CodecUtil.getEmbeddedHttp2Exception(cause) == null) {
            report("A connection failed", cause);
        }
    }

    public static void report(String message, @Nullable Throwable cause) {
        long now = System.nanoTime();
        if (now - quietUntil >= 0) {
            quietUntil = now + PAUSE_NANOS;
            LOG.log(Level.WARNING, message, cause);
        }
    }
}
