package headgate.limits.internal.calls;

import headgate.limits.Outcome;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;

/** Plays a service's answers to a tracker on a fake clock, and records what the permits are told. Times are in ms. */
final class Service {
    record Report(Outcome outcome, long latency, long held) {}

    final List<Report> reports = new ArrayList<>();
    long ownDelay;
    boolean shedding;
    int newScales;
    int sampleWeight = 1;

    private long now;
    final CallTracker tracker = new CallTracker(() -> now, () -> nanos(ownDelay), at -> shedding);

    final class Call implements TimedPermit {
        final TimedCall timer;
        boolean parked;

        private Call(String name) {
            timer = tracker.start(this, name);
        }

        void end(Outcome outcome) {
            timer.finish(outcome);
            timer.close();
        }

        void end() {
            end(Outcome.SUCCESS);
        }

        void flow(int pieces, long gap) {
            for (int i = 0; i < pieces; i++) {
                pass(gap);
                timer.received();
            }
        }

        @Override
        public void park() {
            parked = true;
        }

        @Override
        public void unpark() {
            parked = false;
        }

        @Override
        public int sampleWeight() {
            return sampleWeight;
        }

        @Override
        public void report(Outcome outcome, long latencyNanos, long heldNanos, int parkedWith) {
            reports.add(new Report(outcome, Math.round(latencyNanos / 1e6), Math.round(heldNanos / 1e6)));
        }

        @Override
        public void reportEarlier(long latencyNanos, long heldNanos, int parkedWith) {
            report(Outcome.SUCCESS, latencyNanos, heldNanos, parkedWith);
        }

        @Override
        public void reportNewScale() {
            newScales++;
        }
    }

    Call begin(String name) {
        return new Call(name);
    }

    Call send(String name) {
        Call call = begin(name);
        call.timer.sent();
        return call;
    }

    List<Call> send(int count, String prefix) {
        return IntStream.range(0, count).mapToObj(i -> send(prefix + i)).toList();
    }

    /** Answers so many calls, one after another. */
    void answer(int count, String name, long latency) {
        for (int i = 0; i < count; i++) {
            Call call = send(name);
            pass(latency);
            call.end();
        }
    }

    void pass(long millis) {
        now += nanos(millis);
        tracker.sweep();
    }

    Report lastReport() {
        return reports.getLast();
    }

    private static long nanos(long millis) {
        return TimeUnit.MILLISECONDS.toNanos(millis);
    }
}
