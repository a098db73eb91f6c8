package headgate.limits.internal.calls;

import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** What is known of one kind of call. Used under the tracker's lock, except {@link #parked}. */
final class Kind {
    /** Calls that usually take less than this are work. Longer ones may be waiting for something to happen. */
    static final long LONG_NANOS = Duration.ofSeconds(2).toNanos();
    /** So many answers give a first idea of a kind. */
    static final int FEW_ANSWERS = 5;
    /** This many calls parked at once are evidence that the kind waits. */
    static final int MANY_PARKED = 8;

    private static final int MEMORY = 50;
    /** A count that halves this often holds, on average, the answers of the last {@link #LONG_NANOS}. */
    private static final long HALF_LIFE_NANOS = LONG_NANOS * 2 / 3;

    private static final long QUEUEING_REMEMBERED_NANOS = Duration.ofMinutes(10).toNanos();

    enum Behaviour {
        UNKNOWN,
        /** The service works on these calls and answers. */
        WORKS,
        /** These calls stay open for long, while the service answers others. */
        WAITS
    }

    final Set<TimedCall> parked = ConcurrentHashMap.newKeySet();
    final Costs.Entry cost = new Costs.Entry();
    long usedAt;
    /** When the newest call of this kind that was answered promptly had been sent. */
    long promptSentAt;

    private Crowding crowding = new Crowding();
    private Behaviour behaviour = Behaviour.UNKNOWN;
    private boolean queues;
    private long queuedAt;
    private int answers;
    private double logWait;
    private long usualNanos;
    private long recentAnswers;
    private long halvedAt;
    private int endedStreams;
    private double streamNanos;
    private boolean hasStreamed;
    private long firstStreamAt;

    Kind(long now) {
        usedAt = now;
        halvedAt = now;
        promptSentAt = now - LONG_NANOS;
    }

    Behaviour behaviour() {
        return behaviour;
    }

    /** The geometric mean of recent waits, or 0 before the first. */
    long usualNanos() {
        return usualNanos;
    }

    /** Whether calls of this kind have been seen to wait for each other, so that other kinds say nothing of them. */
    boolean queues(long now) {
        return queues && now - queuedAt < QUEUEING_REMEMBERED_NANOS;
    }

    void noteWait(double log) {
        answers = Math.min(answers + 1, MEMORY);
        logWait += (log - logWait) / answers;
        usualNanos = (long) Math.exp(logWait);
    }

    /** So many calls ended, or began to flow, within {@link #LONG_NANOS}. */
    void noteQuickAnswers(int count, long now) {
        age(now);
        recentAnswers += count;
        // By Little's law, more calls parked than were lately answered means that most take longer.
        if (answers >= FEW_ANSWERS && usualNanos < LONG_NANOS && parked.size() <= recentAnswers) {
            behaviour = Behaviour.WORKS;
        }
    }

    /** Returns how many calls of this kind are parked with this one. */
    int noteParked(TimedCall call, long now) {
        age(now);
        parked.add(call);
        int count = parked.size();
        if (count >= MANY_PARKED && count > 2 * recentAnswers && !queues(now)) {
            behaviour = Behaviour.WAITS;
        }
        return count;
    }

    /**
     * A parked call was answered. If such calls wait longer the more there are, they are work with a queue of its own.
     *
     * @return the answers that have just shown this, or none
     */
    List<Crowding.Wait> noteParkedAnswer(int parkedWith, long waitNanos, long now) {
        if (behaviour == Behaviour.WORKS || !crowding.slowsCalls(parkedWith, waitNanos, parked.size())) {
            return List.of();
        }
        behaviour = Behaviour.WORKS;
        queues = true;
        queuedAt = now;
        List<Crowding.Wait> evidence = crowding.recent();
        crowding = new Crowding();
        return evidence;
    }

    void noteStreamBegan(long now) {
        if (!hasStreamed) {
            hasStreamed = true;
            firstStreamAt = now;
        }
    }

    void noteStreamEnded(long flowedNanos) {
        endedStreams = Math.min(endedStreams + 1, MEMORY);
        streamNanos += (flowedNanos - streamNanos) / endedStreams;
    }

    /** How long this kind's streams flow before the service ends them, or 0 if it has ended none. */
    long streamNanos() {
        return (long) streamNanos;
    }

    /** As {@link #streamNanos}, but until a stream has ended, as long as the first has lasted. */
    long expectedStreamNanos(long now) {
        return endedStreams > 0 ? streamNanos() : now - firstStreamAt;
    }

    private void age(long now) {
        long halvings = (now - halvedAt) / HALF_LIFE_NANOS;
        if (halvings > 0) {
            recentAnswers >>= Math.min(halvings, Long.SIZE - 1);
            halvedAt += halvings * HALF_LIFE_NANOS;
        }
    }
}
