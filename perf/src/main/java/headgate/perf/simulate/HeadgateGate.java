package headgate.perf.simulate;

import headgate.limits.Admission;
import headgate.limits.CallTimer;
import headgate.limits.LimitSpec;
import headgate.limits.Limiter;
import headgate.limits.Outcome;
import headgate.limits.Permit;
import headgate.limits.Policy;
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
    public void offer(Scenario.Sender sender, String name, Consumer<Exit> admit, Runnable shed) {
        Admission admission = limiter.acquire(sender.priority(), sender.key());
        if (admission instanceof Ticket ticket) {
            ticket.onDecision(() -> proceed(ticket.decision(), name, admit, shed));
        } else {
            proceed(admission, name, admit, shed);
        }
    }

    /** As in the gateway, only the gradient times its calls by default. */
    private void proceed(@Nullable Admission decision, String name, Consumer<Exit> admit, Runnable shed) {
        if (!(decision instanceof Permit permit)) {
            shed.run();
        } else if (limiter.spec().policy() == Policy.GRADIENT) {
            CallTimer timer = permit.time(name);
            timer.sent();
            admit.accept(new Timed(permit, timer));
        } else {
            admit.accept((_, _) -> permit.close());
        }
    }

    private record Timed(Permit permit, CallTimer timer) implements Exit {
        @Override
        public void piece() {
            timer.received();
        }

        @Override
        public void leave(Outcome outcome, long latencyNanos) {
            timer.finish(outcome);
            permit.close();
        }
    }
}
