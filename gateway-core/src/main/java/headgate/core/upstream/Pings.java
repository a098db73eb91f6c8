package headgate.core.upstream;

import java.time.Duration;

/**
 * When to ping an HTTP/2 connection, and when to give it up. By default a gRPC server allows one ping in five minutes,
 * none without calls, and starts afresh whenever it sends a head or data (gRFC A8).
 */
final class Pings {
    enum Due {
        NOTHING,
        PING,
        GIVE_UP
    }

    static final Duration AFTER_SILENCE = Duration.ofSeconds(5);
    static final Duration ANSWER_WITHIN = Duration.ofSeconds(20);

    /** A little over five minutes, since the server times it by its own clock. */
    static final Duration APART = Duration.ofSeconds(310);

    private volatile boolean heard;
    private long silentSince;
    private long pingedAt;
    private boolean pingedInThisSilence;
    private boolean unanswered;

    Pings(long now) {
        silentSince = now;
    }

    /** The server sent a head or data. The only method that needs no lock. */
    void heard() {
        if (!heard) {
            heard = true;
        }
    }

    void answered() {
        unanswered = false;
    }

    Due due(boolean hasCalls, long now) {
        if (heard) {
            heard = false;
            pingedInThisSilence = false;
            unanswered = false;
            silentSince = now;
        }
        if (unanswered) {
            return now - pingedAt >= ANSWER_WITHIN.toNanos() ? Due.GIVE_UP : Due.NOTHING;
        }
        if (!hasCalls) {
            silentSince = now;
        }
        if (now - silentSince < AFTER_SILENCE.toNanos() || (pingedInThisSilence && now - pingedAt < APART.toNanos())) {
            return Due.NOTHING;
        }
        pingedAt = now;
        pingedInThisSilence = true;
        unanswered = true;
        return Due.PING;
    }
}
