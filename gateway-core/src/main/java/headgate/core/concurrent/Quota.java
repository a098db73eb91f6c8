package headgate.core.concurrent;

import headgate.limits.internal.concurrent.Stripes;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * A count with a bound, which all threads raise and lower. It starts as one number. Once two threads have collided
 * there, each stripe keeps a share of the room for itself, and the number changes only when a share runs out or
 * overflows. Shares count against the bound, and are called in before anything is refused.
 */
public final class Quota {
    private final long share;

    /** What is in use, and all shares. */
    private final AtomicLong reserved = new AtomicLong();

    private final AtomicReference<@Nullable AtomicLongArray> shares = new AtomicReference<>();

    /** @param share how much a stripe takes at a time; it keeps up to twice that */
    public Quota(long share) {
        this.share = share;
    }

    /** Takes the amount if the count then stays within {@code max}. */
    public boolean tryTake(long amount, long max) {
        AtomicLongArray striped = shares.get();
        if (striped == null) {
            return tryReserve(amount, max);
        }
        int mine = Stripes.mine();
        long spare = striped.get(mine);
        if (spare >= amount && reserved.get() <= max && striped.compareAndSet(mine, spare, spare - amount)) {
            return true;
        }
        if (tryReserve(amount + share, max)) {
            keep(striped, share);
            return true;
        }
        callIn(striped);
        return tryReserve(amount, max);
    }

    /** Takes the amount, whatever the bound. */
    public void take(long amount) {
        reserved.addAndGet(amount);
    }

    /** Any thread may give back what another took. */
    public void giveBack(long amount) {
        AtomicLongArray striped = shares.get();
        if (striped == null) {
            reserved.addAndGet(-amount);
        } else {
            keep(striped, amount);
        }
    }

    /** Exact while nothing changes. It reads every stripe, so keep it off a request's path. */
    public long used() {
        long used = reserved.get();
        AtomicLongArray striped = shares.get();
        for (int stripe = 0; striped != null && stripe < Stripes.LENGTH; stripe += Stripes.STEP) {
            used -= striped.get(stripe);
        }
        return Math.max(0, used);
    }

    void spread() {
        if (shares.get() == null) {
            shares.compareAndSet(null, new AtomicLongArray(Stripes.LENGTH));
        }
    }

    private boolean tryReserve(long amount, long max) {
        for (long before = reserved.get(); amount <= max - before; before = reserved.get()) {
            if (reserved.compareAndSet(before, before + amount)) {
                return true;
            }
            spread();
        }
        return false;
    }

    private void keep(AtomicLongArray striped, long amount) {
        int mine = Stripes.mine();
        long spare = striped.addAndGet(mine, amount);
        if (spare > 2 * share && striped.compareAndSet(mine, spare, share)) {
            reserved.addAndGet(share - spare);
        }
    }

    private void callIn(AtomicLongArray striped) {
        for (int stripe = 0; stripe < Stripes.LENGTH; stripe += Stripes.STEP) {
            if (striped.get(stripe) != 0) {
                reserved.addAndGet(-striped.getAndSet(stripe, 0));
            }
        }
    }
}
