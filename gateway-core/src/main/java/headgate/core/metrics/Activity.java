package headgate.core.metrics;

import headgate.core.metrics.Durations.Span;

/** The calls that ended in some stretch of time, with what they spent at the server and in the queue. */
record Activity(Counts counts, Span latency, Span queueWait) {
    static final Activity NONE = new Activity(Counts.NONE, Span.NONE, Span.NONE);

    Activity plus(Activity other) {
        return new Activity(
                counts.plus(other.counts), latency.plus(other.latency, 1), queueWait.plus(other.queueWait, 1));
    }

    Activity minus(Activity other) {
        return new Activity(
                counts.minus(other.counts), latency.plus(other.latency, -1), queueWait.plus(other.queueWait, -1));
    }
}
