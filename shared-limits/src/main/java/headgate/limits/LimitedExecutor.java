package headgate.limits;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.concurrent.AbstractExecutorService;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.RunnableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One virtual thread for each task, which waits for its permit and then runs it. Admission is asked for on the
 * submitting thread, so tasks queue in the order given and a refused one costs no thread.
 */
final class LimitedExecutor extends AbstractExecutorService {
    private final Limiter limiter;
    private final Priority priority;
    private final @Nullable String key;
    private final ExecutorService threads;
    /** Whoever removes a job from here owns its admission: its thread, to run it, or another, to withdraw it. */
    private final Set<Job> unstarted = ConcurrentHashMap.newKeySet();

    LimitedExecutor(Limiter limiter, String name, Priority priority, @Nullable String key) {
        this.limiter = limiter;
        this.priority = priority;
        this.key = key;
        this.threads = VirtualThreads.executor(name + "-");
    }

    @Override
    public void execute(Runnable command) {
        requireNonNull(command, "command");
        if (isShutdown()) {
            throw new RejectedExecutionException("the executor is shut down");
        }
        Admission admission = limiter.core().acquire(priority, key, Long.MAX_VALUE, !(command instanceof Task<?>));
        if (admission instanceof Refusal refusal) {
            throw limiter.refused(refusal);
        }
        Job job = new Job(command, admission);
        unstarted.add(job);
        if (command instanceof Task<?> task) {
            task.job = job;
        }
        try {
            threads.execute(job);
        } catch (RuntimeException | Error e) {
            if (job.withdraw()) {
                throw e;
            }
        }
    }

    @Override
    protected <T extends @Nullable Object> RunnableFuture<T> newTaskFor(Callable<T> callable) {
        return new Task<>(callable, future -> {});
    }

    @Override
    protected <T extends @Nullable Object> RunnableFuture<T> newTaskFor(Runnable runnable, T value) {
        return newTaskFor(Executors.callable(runnable, value));
    }

    // The inherited invokeAny hides each task in a wrapper, where a refusal could not fail it, nor a cancel unqueue it.
    @Override
    public <T extends @Nullable Object> T invokeAny(Collection<? extends Callable<T>> tasks)
            throws InterruptedException, ExecutionException {
        try {
            return invokeAny(tasks, Long.MAX_VALUE, TimeUnit.NANOSECONDS);
        } catch (TimeoutException e) {
            throw new AssertionError("292 years have passed", e);
        }
    }

    @Override
    public <T extends @Nullable Object> T invokeAny(
            Collection<? extends Callable<T>> tasks, long timeout, TimeUnit unit)
            throws InterruptedException, ExecutionException, TimeoutException {
        long deadline = System.nanoTime() + Math.max(0, unit.toNanos(timeout));
        BlockingQueue<Future<T>> finished = new LinkedBlockingQueue<>();
        List<Task<T>> all = new ArrayList<>();
        tasks.forEach(callable -> all.add(new Task<>(callable, finished::add)));
        if (all.isEmpty()) {
            throw new IllegalArgumentException("no tasks");
        }
        try {
            all.forEach(this::execute);
            for (int left = all.size(); ; left--) {
                Future<T> future = finished.poll(deadline - System.nanoTime(), TimeUnit.NANOSECONDS);
                if (future == null) {
                    throw new TimeoutException();
                }
                try {
                    return future.get();
                } catch (ExecutionException | CancellationException e) {
                    if (left == 1) {
                        throw e instanceof ExecutionException failed ? failed : new ExecutionException(e);
                    }
                }
            }
        } finally {
            // Last first, so that the permit of one that was running does not start another.
            Collections.reverse(all);
            all.forEach(task -> task.cancel(true));
        }
    }

    @Override
    public void shutdown() {
        threads.shutdown();
    }

    @Override
    public List<Runnable> shutdownNow() {
        threads.shutdown();
        List<Job> taken =
                List.copyOf(unstarted).stream().filter(unstarted::remove).toList();
        List<Runnable> neverStarted = new ArrayList<>();
        for (Job job : taken) {
            job.giveUp();
            neverStarted.add(job.command);
        }
        threads.shutdownNow();
        return neverStarted;
    }

    @Override
    public boolean isShutdown() {
        return threads.isShutdown();
    }

    @Override
    public boolean isTerminated() {
        return threads.isTerminated();
    }

    @Override
    public boolean awaitTermination(long timeout, TimeUnit unit) throws InterruptedException {
        return threads.awaitTermination(timeout, unit);
    }

    /** An accepted command and its permit or ticket. */
    private final class Job implements Runnable {
        private final Runnable command;
        private final Admission admission;

        Job(Runnable command, Admission admission) {
            this.command = command;
            this.admission = admission;
        }

        @Override
        public void run() {
            Admission decision;
            try {
                decision = admission instanceof Ticket ticket ? ticket.await() : admission;
            } catch (InterruptedException e) {
                withdraw();
                return;
            }
            if (!unstarted.remove(this)) {
                return;
            }
            if (command instanceof Task<?> task) {
                task.runWith(decision);
            } else if (decision instanceof Permit permit) {
                limiter.runHolding(permit, command);
            }
        }

        boolean withdraw() {
            boolean owned = unstarted.remove(this);
            if (owned) {
                giveUp();
            }
            return owned;
        }

        void giveUp() {
            if (admission instanceof Ticket ticket) {
                ticket.cancel();
            } else if (admission instanceof Permit permit) {
                permit.close();
            }
            if (command instanceof Task<?> task) {
                task.cancel(false);
            }
        }
    }

    /** A future that gives its permit back before it completes, so that whoever waited for it finds the room. */
    private final class Task<T extends @Nullable Object> extends FutureTask<T> {
        private final Consumer<Future<T>> whenDone;
        private final Body<T> body;
        private volatile @Nullable Job job;

        Task(Callable<T> callable, Consumer<Future<T>> whenDone) {
            this(new Body<>(limiter, requireNonNull(callable, "task")), whenDone);
        }

        private Task(Body<T> body, Consumer<Future<T>> whenDone) {
            super(body);
            this.body = body;
            this.whenDone = whenDone;
        }

        void runWith(Admission decision) {
            if (decision instanceof Permit permit) {
                // The body closes the permit, but a cancelled future never calls its body.
                try (permit) {
                    body.permit = permit;
                    run();
                }
            } else if (decision instanceof Refusal refusal) {
                setException(limiter.refused(refusal));
            }
        }

        @Override
        protected void done() {
            Job queued = job;
            if (queued != null) {
                queued.withdraw();
            }
            whenDone.accept(this);
        }
    }

    private static final class Body<T extends @Nullable Object> implements Callable<T> {
        private final Limiter limiter;
        private final Callable<T> callable;
        /** Null where a completion service has wrapped the future; the wrapper then holds the permit. */
        private @Nullable Permit permit;

        Body(Limiter limiter, Callable<T> callable) {
            this.limiter = limiter;
            this.callable = callable;
        }

        @Override
        public T call() throws Exception {
            return permit == null ? callable.call() : limiter.callHolding(permit, callable);
        }
    }
}
