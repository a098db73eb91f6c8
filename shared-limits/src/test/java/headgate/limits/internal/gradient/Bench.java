package headgate.limits.internal.gradient;

import static java.util.Objects.requireNonNull;

import headgate.limits.Admission;
import headgate.limits.GradientStatus;
import headgate.limits.LimitSpec;
import headgate.limits.Limiter;
import headgate.limits.Outcome;
import headgate.limits.Permit;
import headgate.limits.Ticket;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.SplittableRandom;

/** A real limiter between callers and a service with a queue, all on a fake clock. */
final class Bench {
    private record Event(long at, Runnable action) {}

    private record Job(Permit permit, long admitted, Runnable then) {}

    final Limiter limiter;

    int workers = 16;
    double millis = 50;
    double sigma = 0.25;
    int backlog = Integer.MAX_VALUE;
    double errorShare;
    Outcome error = Outcome.FAILED;

    // Counted since the latest run began.
    int served;
    int shed;
    int turnedAway;
    int peak;

    private final SplittableRandom random = new SplittableRandom(7);
    private final Queue<Event> events = new PriorityQueue<>(Comparator.comparingLong(Event::at));
    private final Queue<Job> waiting = new ArrayDeque<>();
    private int busy;
    private long now;
    private long frozenUntil;

    Bench(LimitSpec.Builder spec) {
        limiter = Limiter.builder(spec.build()).clock(() -> now).build();
    }

    int limit() {
        return limiter.status().limit();
    }

    GradientStatus status() {
        return requireNonNull(limiter.status().gradient());
    }

    double baselineMillis() {
        return (double) status().baselineNanos() / 1e6;
    }

    /** The calls a second that the service can answer. */
    double capacity() {
        return workers * 1000 / (millis * Math.exp(sigma * sigma / 2));
    }

    /** Calls arrive at random, whatever becomes of earlier ones. */
    void arrivals(double perSecond, double seconds) {
        for (double at = 0; (at += random.nextExponential() / perSecond) < seconds; ) {
            after(at * 1000, () -> call(() -> {}));
        }
        run(seconds);
    }

    /** Each caller asks again as soon as it has an answer or a refusal. */
    void callers(int count, double seconds) {
        long until = now + (long) (seconds * 1e9);
        for (int i = 0; i < count; i++) {
            after(0, () -> keepCalling(until));
        }
        run(seconds);
    }

    void burst(int calls, double seconds) {
        for (int i = 0; i < calls; i++) {
            after(0, () -> call(() -> {}));
        }
        run(seconds);
    }

    /** No answer leaves the service for so long. */
    void freeze(double seconds) {
        frozenUntil = now + (long) (seconds * 1e9);
    }

    private void run(double seconds) {
        served = 0;
        shed = 0;
        turnedAway = 0;
        peak = 0;
        long end = now + (long) (seconds * 1e9);
        while (!events.isEmpty() && events.element().at() <= end) {
            Event next = events.remove();
            now = next.at();
            next.action().run();
        }
        now = end;
    }

    private void after(double delayMillis, Runnable action) {
        events.add(new Event(now + (long) Math.ceil(delayMillis * 1e6), action));
    }

    private void keepCalling(long until) {
        if (now < until) {
            call(() -> after(0.1, () -> keepCalling(until)));
        }
    }

    private void call(Runnable then) {
        Admission admission = limiter.acquire();
        if (admission instanceof Ticket ticket) {
            ticket.onDecision(() -> after(0, () -> proceed(requireNonNull(ticket.decision()), then)));
            watch(ticket);
        } else {
            proceed(admission, then);
        }
    }

    private void watch(Ticket ticket) {
        long left = ticket.nanosLeft();
        if (left == 0) {
            ticket.expire();
        } else {
            after((double) left / 1e6, () -> watch(ticket));
        }
    }

    private void proceed(Admission decision, Runnable then) {
        if (!(decision instanceof Permit permit)) {
            shed++;
            then.run();
            return;
        }
        Job job = new Job(permit, now, then);
        if (random.nextDouble() < errorShare) {
            after(1, () -> answer(job, error));
        } else if (busy >= workers && waiting.size() >= backlog) {
            turnedAway++;
            after(1, () -> answer(job, Outcome.OVERLOADED));
        } else {
            waiting.add(job);
            peak = Math.max(peak, busy + waiting.size());
            dispatch();
        }
    }

    private void dispatch() {
        while (busy < workers && !waiting.isEmpty()) {
            Job job = waiting.remove();
            busy++;
            after(millis * Math.exp(sigma * random.nextGaussian()), () -> finish(job));
        }
    }

    private void finish(Job job) {
        if (now < frozenUntil) {
            events.add(new Event(frozenUntil, () -> finish(job)));
            return;
        }
        busy--;
        served++;
        answer(job, Outcome.SUCCESS);
        dispatch();
    }

    private void answer(Job job, Outcome outcome) {
        job.permit().sample(outcome, now - job.admitted());
        job.permit().close();
        job.then().run();
    }
}
