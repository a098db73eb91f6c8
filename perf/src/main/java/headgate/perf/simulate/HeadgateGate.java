package headgate.perf.simulate;

import headgate.limits.Admission;
import headgate.limits.LimitSpec;
import headgate.limits.Limiter;
import headgate.limits.Permit;
import headgate.limits.Ticket;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** A real {@link Limiter}. Its waiters need no timers here, since each arrival and answer sheds those overdue. */
record HeadgateGate(Limiter limiter) implements Gate {
    HeadgateGate(LimitSpec spec, LongSupplier clock) {
        this(Limiter.builder(spec).clock(clock).build());
    }

    @Override
    public void offer(Scenario.Sender sender, Consumer<Exit> admit) {
        Admission admission = limiter.acquire(sender.priority(), sender.key());
        if (admission instanceof Ticket ticket) {
            ticket.onDecision(() -> proceed(ticket.decision(), admit));
        } else {
            proceed(admission, admit);
        }
    }

    private static void proceed(@Nullable Admission decision, Consumer<Exit> admit) {
        if (decision instanceof Permit permit) {
            admit.accept((outcome, latencyNanos) -> {
                permit.sample(outcome, latencyNanos);
                permit.close();
            });
        }
    }
}
