package headgate.limits.internal.calls;

import headgate.limits.CallTimer;
import headgate.limits.Outcome;
import org.jspecify.annotations.Nullable;

/**
 * One timed call. Its monitor guards its state, and is taken after the tracker's lock, never before. The permit is
 * told of a change outside both.
 */
public final class TimedCall implements CallTimer {
    /**
     * What a call showed as it ended or began to flow.
     *
     * @param waitNanos its longest silence
     * @param totalNanos all its silences
     * @param parkedWith how many calls of its kind were parked with it, or 0 if it never was
     */
    record Answer(Outcome outcome, long sentAt, long waitNanos, long totalNanos, int parkedWith, boolean flows) {}

    final TimedPermit permit;
    final long startedAt;
    /** The call that was timed before this one, until the tracker has collected both. */
    @Nullable
    TimedCall previous;
    /** Under the tracker's lock. */
    boolean listed = true;

    private final CallTracker tracker;
    private final String name;
    private final Silences silences;

    private @Nullable Kind kind;
    private @Nullable Kind parkedAs;
    private long sentAt;
    private long flowingSince;
    private long waitNanos = -1;
    private long totalAtFlow;
    private int parkedWith;
    private boolean sending = true;
    private boolean acknowledged;
    private boolean answered;
    private boolean keepsPermit;
    private boolean hasFlowed;
    private boolean streaming;
    private boolean parked;
    private boolean feed;
    private boolean permitParked;
    private boolean settling;
    private volatile boolean over;

    TimedCall(CallTracker tracker, TimedPermit permit, String name, long now) {
        this.tracker = tracker;
        this.permit = permit;
        this.name = name;
        silences = new Silences(now);
        startedAt = now;
        sentAt = now;
    }

    @Override
    public void keepPermit() {
        synchronized (this) {
            keepsPermit = true;
        }
        settlePermit();
    }

    @Override
    public synchronized void sending() {
        sending = true;
        silences.restart(tracker.now());
    }

    @Override
    public void sent() {
        long now = tracker.now();
        boolean resumed;
        synchronized (this) {
            sending = false;
            sentAt = now;
            silences.reset(now);
            resumed = parked && !feed && !over;
            if (resumed) {
                leaveParked();
                parkedWith = 0;
            }
        }
        if (resumed) {
            resume();
        }
        tracker.onSent(this, now);
    }

    @Override
    public void received() {
        long now = tracker.now();
        Answer answer = null;
        boolean resumed;
        synchronized (this) {
            acknowledged = true;
            silences.end(now);
            if (over || feed || streaming || !silences.isFlowing()) {
                return;
            }
            resumed = parked;
            leaveParked();
            streaming = true;
            tracker.streaming.incrementAndGet();
            if (!hasFlowed) {
                hasFlowed = true;
                flowingSince = now;
                totalAtFlow = silences.longestNanos();
                answer = answer(Outcome.SUCCESS, true);
            }
        }
        if (resumed) {
            resume();
        }
        if (answer != null) {
            tracker.onAnswer(this, answer, now);
        }
    }

    @Override
    public synchronized void pause(boolean paused) {
        if (paused != silences.isPaused()) {
            silences.pause(paused, tracker.now());
        }
    }

    @Override
    public void finish(Outcome outcome) {
        long now = tracker.now();
        Answer answer;
        long flowedNanos;
        synchronized (this) {
            if (over) {
                return;
            }
            over = true;
            silences.end(now);
            answer = answer(outcome, false);
            flowedNanos = hasFlowed && !sending && outcome == Outcome.SUCCESS ? silences.totalNanos() - totalAtFlow : 0;
        }
        if (answer != null) {
            tracker.onAnswer(this, answer, now);
        } else if (flowedNanos > 0) {
            tracker.onStreamEnded(this, flowedNanos, now);
        }
    }

    @Override
    public synchronized long latencyNanos() {
        return waitNanos;
    }

    /** The permit is closed. */
    public synchronized void close() {
        over = true;
        leaveParked();
        leaveStreaming();
    }

    /** A call answers once, and not while it is being sent, since the service may then be waiting for the caller. */
    private @Nullable Answer answer(Outcome outcome, boolean flows) {
        if (answered || sending) {
            return null;
        }
        answered = true;
        long longest = Math.max(1, silences.longestNanos());
        waitNanos = parkedWith == 0 || longest < Kind.LONG_NANOS ? longest : -1;
        return new Answer(outcome, sentAt, longest, Math.max(1, silences.totalNanos()), parkedWith, flows);
    }

    boolean isOver() {
        return over;
    }

    /** Under the tracker's lock. Looked up late, since most calls are over before anything needs it. */
    Kind kind(Kinds kinds, long now) {
        if (kind == null) {
            kind = kinds.of(name, now);
        }
        return kind;
    }

    /** Under the tracker's lock. */
    synchronized boolean showsStall(Parking parking, Kinds kinds, long now) {
        return !over
                && !parked
                && !sending
                && !hasFlowed
                && !silences.isPaused()
                && parking.showsStall(kind(kinds, now), silences.since(), now);
    }

    /** Under the tracker's lock. If this returns true, {@link #settlePermit} must follow outside it. */
    synchronized boolean tryPark(Parking parking, Kinds kinds, long now) {
        if (over || parked) {
            return false;
        }
        Kind known = sending ? null : kind(kinds, now);
        feed = streaming && now - flowingSince >= Parking.longestStreamNanos(known);
        boolean idle = !silences.isPaused()
                && (hasFlowed
                        ? parking.parksQuietStream(silences.since(), now)
                        : parking.parksSilent(known, silences.since(), acknowledged, now));
        if (!feed && !idle) {
            return false;
        }
        leaveStreaming();
        parked = true;
        if (known != null && !hasFlowed) {
            parkedAs = known;
            parkedWith = known.noteParked(this, now);
        }
        return true;
    }

    synchronized boolean isParked() {
        return parked;
    }

    /** Brings the permit in line with this call. One thread does so at a time, so that changes keep their order. */
    void settlePermit() {
        boolean mine = false;
        while (true) {
            boolean park;
            synchronized (this) {
                if (settling && !mine) {
                    return;
                }
                park = parked && !keepsPermit;
                settling = park != permitParked && !over;
                if (!settling) {
                    return;
                }
                mine = true;
                permitParked = park;
            }
            if (park) {
                permit.park();
            } else {
                permit.unpark();
            }
        }
    }

    /** This parked call has turned out to be work. */
    void countAgain() {
        synchronized (this) {
            leaveParked();
        }
        resume();
    }

    private void resume() {
        settlePermit();
        tracker.watchAgain(this);
    }

    private void leaveParked() {
        parked = false;
        if (parkedAs != null) {
            parkedAs.parked.remove(this);
            parkedAs = null;
        }
    }

    private void leaveStreaming() {
        if (streaming) {
            streaming = false;
            tracker.streaming.decrementAndGet();
        }
    }
}
