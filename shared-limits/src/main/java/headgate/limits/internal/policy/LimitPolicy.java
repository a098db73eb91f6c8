package headgate.limits.internal.policy;

import headgate.limits.GradientStatus;
import headgate.limits.Outcome;
import headgate.limits.Refusal;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/**
 * The swappable part of a limiter. Every method may be called by many threads at once, some under the queue's lock,
 * so none may wait or call back into the limiter.
 */
public interface LimitPolicy {
    /** What {@link #overloadWaitNanos} gives while the queue keeps up. */
    long NOT_OVERLOADED = Long.MAX_VALUE;

    /** How many calls may be in flight. Read on every acquire. It rises in {@link #onSample} or {@link #makeRoom}. */
    int limit();

    /** Where a gradient that takes over should start. Empty if it should open up to whatever is asked for. */
    default OptionalInt limitToHandOn() {
        return OptionalInt.of(limit());
    }

    /** The policy's own gate, if it has one. The limiter also checks its total against {@link #limit}. */
    default boolean tryEnter() {
        return true;
    }

    /** Undoes one successful {@link #tryEnter}. */
    default void exit() {}

    /** Whether the policy has any use for samples. */
    default boolean learns() {
        return false;
    }

    /**
     * How many calls this one's sample would stand for, or 0 if it is not wanted. It must write nothing.
     *
     * @param number counts the limiter's admissions, and may wrap
     * @param level the limiter's total just after this call was admitted
     */
    default int sampleWeight(int number, int level) {
        return 1;
    }

    /**
     * A call that this policy admitted was answered.
     *
     * @param heldNanos how long such a call holds its permit, which for a plain call is its latency
     * @param level the limiter's total just after this call was admitted
     * @param inFlight the limiter's total now, which still counts this call
     */
    default void onSample(Outcome outcome, long latencyNanos, long heldNanos, int level, int inFlight, int queued) {}

    /** Latencies are from now on those of another kind of call, and cannot be compared with earlier ones. */
    default void onNewScale() {}

    /** A call found the limit reached. Tells whether the policy raised the limit for it. */
    default boolean makeRoom() {
        return false;
    }

    /** How soon a waiter should try again, since time alone may let {@link #makeRoom} raise the limit. */
    default long retryNanos() {
        return Long.MAX_VALUE;
    }

    /** A call was refused, or in observe mode would have been. */
    default void onShed(Refusal refusal) {}

    /** In sustained overload, how briefly calls wait; they are then served newest first. */
    default long overloadWaitNanos() {
        return NOT_OVERLOADED;
    }

    default @Nullable GradientStatus gradient() {
        return null;
    }
}
