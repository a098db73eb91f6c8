package headgate.perf.simulate;

import com.netflix.concurrency.limits.Limit;
import com.netflix.concurrency.limits.Limiter;
import com.netflix.concurrency.limits.limit.WindowedLimit;
import com.netflix.concurrency.limits.limiter.SimpleLimiter;
import headgate.limits.Outcome;
import java.util.function.Consumer;
import java.util.function.LongSupplier;

/** Netflix's real library: one of its limits, windowed, behind its {@link SimpleLimiter}. */
final class NetflixGate implements Gate {
    private final Limiter<Scenario.Sender> limiter;

    NetflixGate(Limit limit, LongSupplier clock) {
        limiter = SimpleLimiter.newBuilder()
                .limit(WindowedLimit.newBuilder().build(limit))
                .nanoClock(clock)
                .build();
    }

    @Override
    public void offer(Scenario.Sender sender, String name, Consumer<Exit> admit, Runnable shed) {
        limiter.acquire(sender)
                .ifPresentOrElse(
                        listener -> admit.accept((outcome, _) -> {
                            if (outcome == Outcome.SUCCESS) {
                                listener.onSuccess();
                            } else {
                                listener.onDropped();
                            }
                        }),
                        shed);
    }
}
