package headgate.limits.internal.calls;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * Makes the waits of different kinds comparable, so that a change in the mix does not look like a change of speed.
 *
 * <p>One common kind is the reference, and its waits are reported as they are. Every other kind has a cost: how many
 * times longer it waits than the reference does at the same moment. Its waits are divided by that. Not thread-safe.
 */
final class Costs {
    /** What {@link #comparable} gives for a wait that says nothing of the service's load. */
    static final long LEFT_OUT = -1;

    /** A cost is the mean of so many answers, and then changes only slowly. */
    private static final int SETTLED_ANSWERS = 30;

    /** A cost that was first learned in an overload is partly a queue, and follows so many more answers closely. */
    private static final int PROVISIONAL_ANSWERS = 300;

    private static final long COST_MEMORY_NANOS = Duration.ofSeconds(60).toNanos();
    private static final long HALF_LIFE_NANOS = Duration.ofSeconds(10).toNanos();
    private static final long REFERENCE_FRESH_NANOS = Duration.ofSeconds(5).toNanos();
    /** A kind that holds permits for less than this part of the time that the heaviest does is left out. */
    private static final double SLIGHT_LOAD = 0.05;
    /** The reference gives way to a kind that is this much more common. */
    private static final double MORE_COMMON = 4;
    /** Until so many waits were reported, the policy has learned little that a new reference would spoil. */
    private static final int FIRST_REPORTS = 50;
    /** A smaller change of scale is within what a policy follows by itself. */
    private static final double NEW_SCALE = Math.log(1.5);

    /** One kind's part in this. */
    static final class Entry {
        private int answers;
        private int provisional;
        private double logCost;
        private double calls;
        private double heldNanos;
        private long answeredAt;
    }

    private final Kinds kinds;
    private @Nullable Kind reference;
    /** How long calls wait just now, on the reference's scale. Every kind whose cost is known tells of it. */
    private double logLevel;

    private int levelAnswers;
    private double heaviestNanos;
    private long halvedAt;
    private int reports;

    Costs(Kinds kinds, long now) {
        this.kinds = kinds;
        halvedAt = now;
    }

    /** How long the reference kind usually waits, or 0 before any answer. */
    long referenceNanos() {
        return reference == null ? 0 : reference.usualNanos();
    }

    /**
     * Learns from a successful call.
     *
     * @param shedding whether the limiter has lately refused calls, so that a longer wait is likely a queue
     * @return true if waits are from now on reported on a clearly different scale
     */
    boolean learn(Kind kind, double logWait, long heldNanos, boolean shedding, long now) {
        age(now);
        Entry entry = kind.cost;
        entry.answers = Math.min(entry.answers + 1, SETTLED_ANSWERS);
        entry.calls++;
        entry.heldNanos += (double) heldNanos;
        heaviestNanos = Math.max(heaviestNanos, entry.heldNanos);
        long sinceLast = now - entry.answeredAt;
        entry.answeredAt = now;
        if (reference == null) {
            reference = kind;
        }
        double step = logWait - entry.logCost - logLevel;
        if (kind.equals(reference) || (entry.answers == SETTLED_ANSWERS && !isSlight(entry))) {
            levelAnswers = Math.min(levelAnswers + 1, SETTLED_ANSWERS);
            logLevel += step / levelAnswers;
        }
        if (kind.equals(reference)) {
            return false;
        }
        if (entry.answers < SETTLED_ANSWERS) {
            entry.logCost += step / entry.answers;
            entry.provisional = shedding ? PROVISIONAL_ANSWERS : entry.provisional;
        } else if (entry.provisional > 0) {
            entry.provisional--;
            entry.logCost += step / SETTLED_ANSWERS;
        } else if (!shedding && isFresh(reference, now)) {
            entry.logCost += step * Math.min(1.0 / SETTLED_ANSWERS, (double) sinceLast / COST_MEMORY_NANOS);
        }
        // A cost that is first learned in an overload includes the queue, which a reference that skips it cannot show.
        boolean mayReplace = !shedding
                || reports < FIRST_REPORTS
                || (entry.answers < SETTLED_ANSWERS && isNegligible(reference.cost, entry));
        return mayReplace && shouldReplace(reference.cost, entry) && makeReference(kind);
    }

    /** A successful call's wait on the reference's scale, or {@link #LEFT_OUT}. */
    long comparable(Kind kind, long waitNanos, long now) {
        if (isSlight(kind.cost) || isNewcomer(kind, now)) {
            return LEFT_OUT;
        }
        reports = Math.min(reports + 1, FIRST_REPORTS);
        return scaled(kind, waitNanos);
    }

    /** The wait on the reference's scale, as far as this kind's cost is known. */
    long scaled(Kind kind, long waitNanos) {
        Entry entry = kind.cost;
        return entry.answers < Kind.FEW_ANSWERS ? waitNanos : (long) (waitNanos * Math.exp(-entry.logCost));
    }

    /** Whether this kind's cost is unknown, while the reference tells all that is needed. */
    boolean isNewcomer(Kind kind, long now) {
        return kind.cost.answers < Kind.FEW_ANSWERS
                && reference != null
                && reference.cost.answers == SETTLED_ANSWERS
                && isFresh(reference, now);
    }

    private static boolean isFresh(Kind kind, long now) {
        return now - kind.cost.answeredAt < REFERENCE_FRESH_NANOS;
    }

    boolean isSlight(Kind kind) {
        return isSlight(kind.cost);
    }

    /** Pings and quick 404s stay quick whatever the load, so in numbers they would hide a queue. */
    private boolean isSlight(Entry entry) {
        return entry.heldNanos < SLIGHT_LOAD * heaviestNanos;
    }

    private boolean shouldReplace(Entry current, Entry candidate) {
        if (isSlight(candidate)) {
            return false;
        }
        if (current.answers < SETTLED_ANSWERS) {
            return candidate.answers > current.answers || (isSlight(current) && candidate.answers >= Kind.FEW_ANSWERS);
        }
        return candidate.answers >= Kind.FEW_ANSWERS
                && (isNegligible(current, candidate)
                        || candidate.calls > MORE_COMMON * current.calls + Kind.FEW_ANSWERS);
    }

    private static boolean isNegligible(Entry entry, Entry beside) {
        return entry.heldNanos < SLIGHT_LOAD * SLIGHT_LOAD * beside.heldNanos;
    }

    private boolean makeReference(Kind kind) {
        double shift = kind.cost.logCost;
        for (Kind each : kinds.all()) {
            each.cost.logCost -= shift;
        }
        logLevel += shift;
        reference = kind;
        return Math.abs(shift) > NEW_SCALE;
    }

    private void age(long now) {
        if (now - halvedAt < HALF_LIFE_NANOS) {
            return;
        }
        double left = Math.pow(0.5, (double) (now - halvedAt) / HALF_LIFE_NANOS);
        halvedAt = now;
        heaviestNanos *= left;
        for (Kind each : kinds.all()) {
            each.cost.calls *= left;
            each.cost.heldNanos *= left;
        }
        if (reference != null && !kinds.all().contains(reference)) {
            reference.cost.calls = 0;
        }
    }
}
