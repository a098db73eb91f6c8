package headgate.limits.internal.fleet;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletionStage;

/** Where the members of a fleet add up what they have taken from token buckets. */
public interface RateStore {
    /** One member has taken {@code tokens} from one key's bucket within the last {@code overNanos}. */
    record Spending(String limit, String key, long tokens, long overNanos, double perSecond, int burst) {}

    /**
     * Takes the tokens from the fleet's buckets, even where that leaves a debt. Never blocks, and a store that is away
     * fails the result.
     *
     * @return what each bucket then holds, to the nearest token, in the same order
     */
    CompletionStage<List<Long>> spend(List<Spending> batch);

    /** As {@link headgate.limits.LeaseStore#schedule}. */
    void schedule(Runnable task, Duration delay);
}
