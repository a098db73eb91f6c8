package headgate.spring;

import headgate.limits.Policy;
import java.util.Collection;
import org.springframework.boot.thread.Threading;
import org.springframework.core.env.Environment;

/**
 * The servlet container's threads, of which each waiting request holds one. If queues took them all, further requests
 * would wait for a thread instead: unseen by any limit, with no timeout, and health probes among them.
 */
record RequestThreads(int count) {
    static final RequestThreads UNBOUNDED = new RequestThreads(Integer.MAX_VALUE);

    /** Tomcat's and Jetty's. */
    private static final int DEFAULT_COUNT = 200;

    static RequestThreads of(Environment environment) {
        if (Threading.VIRTUAL.isActive(environment)) {
            return UNBOUNDED;
        }
        int jetty = environment.getProperty("server.jetty.threads.max", Integer.class, DEFAULT_COUNT);
        return new RequestThreads(environment.getProperty("server.tomcat.threads.max", Integer.class, jetty));
    }

    /** The longest default queue: half of the threads, shared evenly by the limits that make requests wait. */
    int queueShare(Collection<HeadgateProperties.Limit> limits) {
        long queues = limits.stream()
                .filter(limit -> !limit.paths().isEmpty())
                .filter(limit -> limit.policy() != Policy.NONE && limit.policy() != Policy.BULKHEAD)
                .count();
        return (int) Math.max(1, count / 2 / Math.max(1, queues));
    }
}
