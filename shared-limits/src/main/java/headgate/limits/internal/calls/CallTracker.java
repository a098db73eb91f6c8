package headgate.limits.internal.calls;

import headgate.limits.Outcome;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.LongPredicate;
import java.util.function.LongSupplier;

/**
 * A limiter's timed calls. It turns their answers into samples, and now and then looks for calls to park.
 *
 * <p>It has no thread: the callers' own threads do that work. An ordinary call never waits for the lock. If it finds
 * the lock taken its answer is left out, which costs nothing where answers are that plentiful. Where they come faster
 * than the policy has any use for, most calls do not even try the lock.
 */
public final class CallTracker {
    /** Open calls are looked at this often at most. */
    public static final long SWEEP_NANOS = Duration.ofMillis(25).toNanos();

    /** Our own delay is allowed for once it is this part of the usual wait. */
    private static final double NOTICEABLE_DELAY = 0.25;

    final AtomicInteger streaming = new AtomicInteger();

    private final LongSupplier clock;
    private final LongSupplier ownDelayNanos;
    private final LongPredicate sheddingAt;
    private final NewCalls newCalls = new NewCalls();
    private final ReentrantLock lock = new ReentrantLock();
    private final List<TimedCall> counted = new ArrayList<>();
    private final Kinds kinds;
    private final Costs costs;
    private final Parking parking;

    private volatile long sweptAt;
    private volatile boolean hasCounted;
    private volatile boolean someKindWaits;

    /** Takes the clock, how late this process may now be in seeing an answer, and whether calls are being refused. */
    public CallTracker(LongSupplier clock, LongSupplier ownDelayNanos, LongPredicate sheddingAt) {
        this.clock = clock;
        this.ownDelayNanos = ownDelayNanos;
        this.sheddingAt = sheddingAt;
        long now = clock.getAsLong();
        kinds = new Kinds(now);
        costs = new Costs(kinds, now);
        parking = new Parking(costs, now);
        sweptAt = now;
    }

    /** Starts to time a call whose request has yet to be sent. */
    public TimedCall start(TimedPermit permit, String name) {
        long now = now();
        TimedCall call = new TimedCall(this, permit, name, now);
        newCalls.add(call);
        sweepIfDue(now);
        return call;
    }

    /** Streams that flow and count against the limit. */
    public int streaming() {
        return streaming.get();
    }

    /** Whether time alone might park a call, and so make room. */
    public boolean mayPark() {
        return hasCounted || !newCalls.isEmpty();
    }

    /** Parks the calls that have become idle, and tells if any had. It may admit waiters, so hold no lock. */
    public boolean sweep() {
        return sweepIfDue(now());
    }

    long now() {
        return clock.getAsLong();
    }

    /** A call of a kind that is known to wait parks at once, so that a burst of them never fills the limit. */
    void onSent(TimedCall call, long now) {
        if (!someKindWaits || !lock.tryLock()) {
            return;
        }
        boolean parked;
        try {
            parked = call.tryPark(parking, kinds, now);
        } finally {
            lock.unlock();
        }
        if (parked) {
            call.settlePermit();
        }
    }

    /** A parked call counts again. */
    void watchAgain(TimedCall call) {
        lock.lock();
        try {
            if (!call.listed) {
                call.listed = true;
                counted.add(call);
                hasCounted = true;
            }
        } finally {
            lock.unlock();
        }
    }

    void onStreamEnded(TimedCall call, long flowedNanos, long now) {
        if (lock.tryLock()) {
            try {
                call.kind(kinds, now).noteStreamEnded(flowedNanos);
            } finally {
                lock.unlock();
            }
        }
    }

    void onAnswer(TimedCall call, TimedCall.Answer answer, long now) {
        int weight = call.permit.sampleWeight();
        if ((weight == 0 && answer.parkedWith() == 0) || !lock.tryLock()) {
            return;
        }
        List<Crowding.Wait> mistaken = List.of();
        Kind kind;
        long latency = Costs.LEFT_OUT;
        long held = answer.totalNanos();
        boolean newScale = false;
        try {
            kind = call.kind(kinds, now);
            long wait = lessOwnDelay(answer.waitNanos(), kind.usualNanos());
            if (answer.outcome() != Outcome.SUCCESS) {
                latency = latencyOfError(kind, answer, wait, now);
            } else if (learn(kind, answer, wait, Math.max(1, weight), now)) {
                if (answer.flows()) {
                    long flow = Math.min(kind.expectedStreamNanos(now), Parking.longestStreamNanos(kind));
                    held = Math.max(held, answer.waitNanos() + flow);
                }
                newScale = costs.learn(kind, Math.log((double) wait), held, sheddingAt.test(now), now);
                latency = costs.comparable(kind, wait, now);
            } else {
                mistaken = kind.noteParkedAnswer(answer.parkedWith(), wait, now);
            }
        } finally {
            lock.unlock();
        }
        if (newScale) {
            call.permit.reportNewScale();
        }
        if (latency != Costs.LEFT_OUT) {
            call.permit.report(answer.outcome(), latency, held, kind.queues(now) ? answer.parkedWith() : 0);
        }
        if (!mistaken.isEmpty()) {
            countAsWork(kind, mistaken, call.permit, now);
        }
        sweepIfDue(now);
    }

    /**
     * Slow work was taken for long polls. Its open calls count again, and the policy gets the answers that it missed.
     */
    private void countAsWork(Kind kind, List<Crowding.Wait> missed, TimedPermit permit, long now) {
        kind.parked.forEach(TimedCall::countAgain);
        for (Crowding.Wait wait : missed) {
            boolean newScale;
            long latency;
            lock.lock();
            try {
                double log = Math.log((double) wait.nanos());
                kind.noteWait(log);
                newScale = costs.learn(kind, log, wait.nanos(), false, now);
                latency = costs.comparable(kind, wait.nanos(), now);
            } finally {
                lock.unlock();
            }
            if (newScale) {
                permit.reportNewScale();
            }
            if (latency != Costs.LEFT_OUT) {
                permit.reportEarlier(latency, wait.nanos(), wait.open());
            }
        }
    }

    /** Learns from a successful call, and tells whether its wait says anything of the service's load. */
    private boolean learn(Kind kind, TimedCall.Answer answer, long waitNanos, int weight, long now) {
        boolean wasParked = answer.parkedWith() > 0;
        boolean quick = (answer.flows() ? answer.waitNanos() : answer.totalNanos()) < Kind.LONG_NANOS;
        boolean counts = !wasParked || kind.queues(now);
        if (answer.flows()) {
            kind.noteStreamBegan(now);
        }
        // A wait that our own delay has cut short is no measure of the kind.
        if ((quick || counts) && waitNanos == answer.waitNanos()) {
            kind.noteWait(Math.log((double) waitNanos));
        }
        if (quick) {
            kind.noteQuickAnswers(weight, now);
        }
        parking.noteAnswer(kind, answer.sentAt(), waitNanos, now);
        return counts || (quick && kind.behaviour() == Kind.Behaviour.WORKS);
    }

    private long latencyOfError(Kind kind, TimedCall.Answer answer, long waitNanos, long now) {
        if (answer.parkedWith() > 0) {
            // How long it was parked says nothing, but a refusal by the service still counts as one.
            return answer.outcome() == Outcome.OVERLOADED ? 1 : Costs.LEFT_OUT;
        }
        boolean unknownCost = answer.outcome() == Outcome.FAILED && costs.isNewcomer(kind, now);
        return unknownCost ? Costs.LEFT_OUT : costs.scaled(kind, waitNanos);
    }

    /** We may be late twice, in sending the request and in seeing the answer. That never makes a call look quick. */
    private long lessOwnDelay(long waitNanos, long usualNanos) {
        if (usualNanos == 0 || waitNanos <= usualNanos) {
            return waitNanos;
        }
        long delay = ownDelayNanos.getAsLong();
        return delay < NOTICEABLE_DELAY * usualNanos ? waitNanos : Math.max(usualNanos, waitNanos - 2 * delay);
    }

    private boolean sweepIfDue(long now) {
        if (now - sweptAt < SWEEP_NANOS || !lock.tryLock()) {
            return false;
        }
        List<TimedCall> parked = new ArrayList<>();
        try {
            sweptAt = now;
            newCalls.moveOpenTo(counted);
            List<TimedCall> old = new ArrayList<>();
            for (TimedCall call : counted) {
                call.listed = !call.isOver();
                if (call.listed && now - call.startedAt >= Parking.LEAST_SILENCE_NANOS) {
                    old.add(call);
                }
            }
            parking.setStalled(showsStall(old, now));
            for (TimedCall call : old) {
                if (call.tryPark(parking, kinds, now)) {
                    parked.add(call);
                }
                call.listed = !call.isParked();
            }
            counted.removeIf(call -> !call.listed);
            hasCounted = !counted.isEmpty();
            if (someKindWaits || !parked.isEmpty()) {
                someKindWaits = kinds.all().stream().anyMatch(kind -> kind.behaviour() == Kind.Behaviour.WAITS);
            }
        } finally {
            lock.unlock();
        }
        parked.forEach(TimedCall::settlePermit);
        return !parked.isEmpty();
    }

    private boolean showsStall(List<TimedCall> calls, long now) {
        for (TimedCall call : calls) {
            if (call.showsStall(parking, kinds, now)) {
                return true;
            }
        }
        return false;
    }
}
