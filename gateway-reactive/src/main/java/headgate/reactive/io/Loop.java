package headgate.reactive.io;

import io.netty.channel.EventLoop;
import java.util.ArrayDeque;
import java.util.concurrent.RejectedExecutionException;

/** One event loop, and what the connections on it share. */
public final class Loop {
    private static final int MAX_SPARE_ALARMS = 4096;

    /** Bounds how long a write waits for the reads of other sockets. A request adds about two tasks. */
    private static final int MAX_BATCH = 128;

    public final EventLoop events;
    public final Transport transport;

    /** Shared, since a head is spelled out and copied in one go. */
    public final HeadText headText = new HeadText();

    public final FieldNames fieldNames = new FieldNames();

    private final ArrayDeque<Alarm> spareAlarms = new ArrayDeque<>();
    private final ArrayDeque<Runnable> batch = new ArrayDeque<>();
    private boolean batchScheduled;

    public Loop(EventLoop events, Transport transport) {
        this.events = events;
        this.transport = transport;
    }

    public Alarm alarm(Runnable action) {
        return new Alarm(events, action);
    }

    /** An alarm that an earlier request used. Its task is most often still scheduled, so setting it costs nothing. */
    Alarm borrowAlarm(Runnable action) {
        Alarm spare = spareAlarms.pollLast();
        return spare == null ? alarm(action) : spare.ringing(action);
    }

    void giveBack(Alarm alarm) {
        alarm.ringing(() -> {}).clear();
        if (spareAlarms.size() < MAX_SPARE_ALARMS) {
            spareAlarms.addLast(alarm);
        } else {
            alarm.dispose();
        }
    }

    /**
     * Runs the task once the sockets that are ready have been read. Writes cost less in a batch: their receivers are
     * already awake, and the CPU's caches are warm. Only for the loop's own thread.
     */
    public void afterReads(Runnable task) {
        batch.addLast(task);
        if (!batchScheduled) {
            batchScheduled = true;
            later(() -> {
                batchScheduled = false;
                runBatch();
            });
        }
    }

    /** Call it when a socket's input has been dealt with. */
    public void readEnded() {
        if (batch.size() >= MAX_BATCH) {
            runBatch();
        }
    }

    /** What these tasks add forms the next batch. */
    private void runBatch() {
        for (int left = batch.size(); left > 0 && !batch.isEmpty(); left--) {
            try {
                batch.removeFirst().run();
            } catch (RuntimeException bug) {
                Faults.report("A connection failed", bug);
            }
        }
    }

    /** Runs the task now if this is the loop's thread, and otherwise soon. */
    public void run(Runnable task) {
        if (events.inEventLoop()) {
            task.run();
        } else {
            later(task);
        }
    }

    /** Runs the task once the caller's stack has unwound. */
    public void later(Runnable task) {
        try {
            events.execute(task);
        } catch (RejectedExecutionException _) {
            // The engine has closed, and has ended every call.
        }
    }
}
