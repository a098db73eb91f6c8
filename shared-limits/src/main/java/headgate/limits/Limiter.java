package headgate.limits;

import static java.util.Objects.requireNonNull;

import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutorService;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Bounds how many calls are in flight at once. Make one for each service that you call, and share it among threads.
 *
 * <pre>{@code
 * Limiter limiter = Limiter.of(LimitSpec.builder(Policy.GRADIENT).build());
 * String page = limiter.call(() -> fetchPage());
 * }</pre>
 *
 * <p>{@link #call} and {@link #newExecutor} handle permits for you. {@link #acquire} never blocks, and is for event
 * loops and for calls that end elsewhere than they began.
 */
public final class Limiter implements AutoCloseable {
    private final String name;
    private final LimiterCore core;

    private Limiter(Builder builder) {
        name = builder.name;
        core = new LimiterCore(builder.spec, name, builder.clock, builder.ownDelay, builder.store);
        core.configure(builder.spec);
    }

    /** A limiter with no store, on the system's clock. */
    public static Limiter of(LimitSpec spec) {
        return builder(spec).build();
    }

    /** Starts a limiter that needs a name, a store or another clock. */
    public static Builder builder(LimitSpec spec) {
        return new Builder(spec);
    }

    /** Runs a task at normal priority and with no key; see {@link #call(Priority, String, Callable)}. */
    public <T extends @Nullable Object> T call(Callable<T> task) throws Exception {
        return call(Priority.NORMAL, null, task);
    }

    /**
     * Waits for a permit, runs the task on this thread, and reports how long it took. An exception counts as {@link
     * Outcome#TIMED_OUT} if its class's name ends in {@code TimeoutException}, as nothing if it is an interrupt or a
     * cancellation, and otherwise as {@link Outcome#FAILED}.
     *
     * @throws RefusedException if the task was refused, and so never ran
     * @throws InterruptedException if the thread is interrupted while it waits
     * @throws Exception whatever the task throws
     */
    public <T extends @Nullable Object> T call(Priority priority, @Nullable String key, Callable<T> task)
            throws Exception {
        requireNonNull(task, "task");
        return callHolding(awaitPermit(acquire(priority, key)), task);
    }

    /** An executor for tasks of normal priority and no key; see {@link #newExecutor(Priority, String)}. */
    public ExecutorService newExecutor() {
        return newExecutor(Priority.NORMAL, null);
    }

    /**
     * An executor that runs each task on a new virtual thread once it has a permit, and reports as {@link #call} does.
     * Any number of executors may share this limiter; shutting one down leaves the limiter alone.
     *
     * <p>Submitting never blocks. It throws {@link RefusedException} if there is neither a permit nor a place in the
     * queue. A task that is refused later fails its future with that exception. One given to {@code execute} has no
     * future to fail, so it keeps its place until it runs. {@code shutdownNow} cancels the futures that it returns.
     *
     * @throws UnsupportedOperationException before Java 21, which brought virtual threads
     */
    public ExecutorService newExecutor(Priority priority, @Nullable String key) {
        return new LimitedExecutor(this, name, requireNonNull(priority, "priority"), key);
    }

    /** Asks for a permit at normal priority and with no key. Never blocks. */
    public Admission acquire() {
        return core.acquire(Priority.NORMAL, null, Long.MAX_VALUE, false);
    }

    /**
     * Asks for a permit. Never blocks.
     *
     * @param priority higher ones are admitted first, and push lower ones out of a full queue
     * @param key within a priority, the keys that want permits share them equally; all calls with none share one key
     */
    public Admission acquire(Priority priority, @Nullable String key) {
        return acquire(priority, key, Long.MAX_VALUE);
    }

    /** As {@link #acquire(Priority, String)}, but waits at most {@code maxWaitNanos} if that is under the timeout. */
    public Admission acquire(Priority priority, @Nullable String key, long maxWaitNanos) {
        return core.acquire(requireNonNull(priority, "priority"), key, maxWaitNanos, false);
    }

    /**
     * Changes the settings under load. Calls in flight go on and count against the new limit; waiters keep their place
     * and deadline. A gradient keeps what it has learned, and a new one starts from the limit before it.
     */
    public void reconfigure(LimitSpec spec) {
        core.configure(requireNonNull(spec, "spec"));
    }

    /** The settings in force. */
    public LimitSpec spec() {
        return core.rules().spec();
    }

    /** The figures at this moment. */
    public LimiterStatus status() {
        return core.status();
    }

    /**
     * Gives a fleet's permits back once no call uses them. Calls in flight, waiters and late arrivals are served as
     * before. A limiter that is not in a fleet holds nothing, and need not be closed.
     */
    @Override
    public void close() {
        core.close();
    }

    LimiterCore core() {
        return core;
    }

    RefusedException refused(Refusal refusal) {
        return new RefusedException(name, refusal);
    }

    <T extends @Nullable Object> T callHolding(Permit permit, Callable<T> task) throws Exception {
        long start = core.now();
        try {
            T result = task.call();
            permit.sample(Outcome.SUCCESS, core.now() - start);
            return result;
        } catch (Exception e) {
            sampleFailure(permit, e, start);
            throw e;
        } finally {
            permit.close();
        }
    }

    void runHolding(Permit permit, Runnable task) {
        long start = core.now();
        try {
            task.run();
            permit.sample(Outcome.SUCCESS, core.now() - start);
        } catch (RuntimeException e) {
            sampleFailure(permit, e, start);
            throw e;
        } finally {
            permit.close();
        }
    }

    private void sampleFailure(Permit permit, Exception failure, long start) {
        if (!(failure instanceof InterruptedException || failure instanceof CancellationException)) {
            // Libraries share no class for a timeout, but they agree on its name.
            boolean timedOut = failure.getClass().getName().endsWith("TimeoutException");
            permit.sample(timedOut ? Outcome.TIMED_OUT : Outcome.FAILED, core.now() - start);
        }
    }

    private Permit awaitPermit(Admission admission) throws InterruptedException {
        Admission decision = admission instanceof Ticket ticket ? ticket.await() : admission;
        if (decision instanceof Refusal refusal) {
            throw refused(refusal);
        }
        return (Permit) decision;
    }

    /** Collects what a limiter needs besides its spec. */
    public static final class Builder {
        private final LimitSpec spec;
        private LongSupplier clock = System::nanoTime;
        private LongSupplier ownDelay = () -> 0;
        private String name = "default";
        private @Nullable LeaseStore store;

        private Builder(LimitSpec spec) {
            this.spec = requireNonNull(spec, "spec");
        }

        /** The source of time, {@link System#nanoTime} by default. */
        public Builder clock(LongSupplier nanoTime) {
            clock = requireNonNull(nanoTime, "nanoTime");
            return this;
        }

        /**
         * How many nanoseconds late this process may now be in sending a request or seeing an answer, as when its CPU
         * is starved. A {@link CallTimer} does not hold that against the service. It is asked on every answer.
         */
        public Builder ownDelay(LongSupplier nanos) {
            ownDelay = requireNonNull(nanos, "nanos");
            return this;
        }

        /** Names the limiter in messages. In a fleet, limiters with the same name share one limit. */
        public Builder name(String name) {
            this.name = requireNonNull(name, "name");
            return this;
        }

        /**
         * The store that {@link Scope#FLEET} needs. It stays the caller's to close. A limiter without one that is later
         * reconfigured to that scope goes on counting its own calls alone.
         */
        public Builder store(@Nullable LeaseStore store) {
            this.store = store;
            return this;
        }

        /**
         * Makes the limiter.
         *
         * @throws IllegalStateException if the scope is {@link Scope#FLEET} and there is no store
         */
        public Limiter build() {
            if (store == null && spec.scope() == Scope.FLEET && spec.policy() != Policy.NONE) {
                throw new IllegalStateException("limiter " + name + " has scope fleet, which needs a store");
            }
            return new Limiter(this);
        }
    }
}
