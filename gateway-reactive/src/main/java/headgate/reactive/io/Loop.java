package headgate.reactive.io;

import io.netty.channel.EventLoop;
import java.util.ArrayDeque;
import java.util.concurrent.RejectedExecutionException;

/** One event loop, and what the connections on it share. */
public final class Loop {
    private static final int MAX_SPARE_ALARMS = 4096;

    public final EventLoop events;
    public final Transport transport;

    /** Shared, since a head is spelled out and copied in one go. */
    public final HeadText headText = new HeadText();

    private final ArrayDeque<Alarm> spareAlarms = new ArrayDeque<>();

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
