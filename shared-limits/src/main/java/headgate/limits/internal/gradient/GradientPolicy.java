package headgate.limits.internal.gradient;

import headgate.limits.GradientStatus;
import headgate.limits.LimitSpec;
import headgate.limits.Outcome;
import headgate.limits.Refusal;
import headgate.limits.internal.policy.LimitPolicy;
import java.util.OptionalInt;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.LongSupplier;

/**
 * Makes a {@link Gradient} safe for many threads. Calls read what it last published, and never wait for it: a sample
 * that finds another being counted is left out, which costs nothing where samples are that plentiful.
 */
public final class GradientPolicy implements LimitPolicy {
    private final ReentrantLock lock = new ReentrantLock();
    private final AtomicLong shed = new AtomicLong();
    private final Sampler sampler;
    private Gradient gradient;

    private volatile int limit;
    private volatile long overloadWaitNanos = NOT_OVERLOADED;
    private volatile boolean makesRoom;

    public GradientPolicy(LimitSpec spec, OptionalInt previousLimit, LongSupplier clock) {
        OptionalInt first = previousLimit.isPresent() ? previousLimit : spec.initialConcurrent();
        sampler = new Sampler(clock);
        gradient = new Gradient(spec, first, clock, shed::get);
        publish();
    }

    /** Takes new bounds or a new mode, and keeps what was learned. */
    public void reconfigure(LimitSpec spec) {
        lock.lock();
        try {
            gradient.reconfigure(spec);
            publish();
        } finally {
            lock.unlock();
        }
    }

    @Override
    public int limit() {
        return limit;
    }

    @Override
    public boolean learns() {
        return true;
    }

    /** Near the limit every answer counts, since each may raise it. */
    @Override
    public int sampleWeight(int number, int level) {
        return Open.SLACK * level <= limit ? sampler.weightOf(number) : 1;
    }

    @Override
    public void onSample(Outcome outcome, long latencyNanos, long heldNanos, int level, int inFlight, int queued) {
        if (lock.tryLock()) {
            try {
                sampler.onTaken();
                gradient.onSample(new Sample(
                        outcome, Math.max(1, latencyNanos), Math.max(1, heldNanos), level, inFlight, queued));
                publish();
            } finally {
                lock.unlock();
            }
        }
    }

    @Override
    public void onNewScale() {
        lock.lock();
        try {
            gradient = gradient.afresh();
            publish();
        } finally {
            lock.unlock();
        }
    }

    @Override
    public boolean makeRoom() {
        if (!makesRoom || !lock.tryLock()) {
            return false;
        }
        try {
            int before = limit;
            gradient.onFull();
            publish();
            return limit > before;
        } finally {
            lock.unlock();
        }
    }

    @Override
    public long retryNanos() {
        return makesRoom ? Surge.DOUBLING_NANOS : Long.MAX_VALUE;
    }

    @Override
    public void onShed(Refusal refusal) {
        shed.incrementAndGet();
    }

    @Override
    public long overloadWaitNanos() {
        return overloadWaitNanos;
    }

    @Override
    public GradientStatus gradient() {
        lock.lock();
        try {
            return gradient.status();
        } finally {
            lock.unlock();
        }
    }

    /** Writes only what has changed, since a write takes the field out of every other core's cache. */
    private void publish() {
        if (limit != gradient.limit()) {
            limit = gradient.limit();
        }
        if (overloadWaitNanos != gradient.overloadWaitNanos()) {
            overloadWaitNanos = gradient.overloadWaitNanos();
        }
        if (makesRoom != gradient.makesRoom()) {
            makesRoom = gradient.makesRoom();
        }
    }
}
