package headgate.perf.load;

import java.util.List;

/** What a {@link LimitedService} does for a request, by the end of its path. */
public enum Work {
    /** 1 KiB. Any path that names no other work gets it. */
    SMALL("/small", 1),
    /** 1 MiB. */
    LARGE("/large", 1),
    /** 1 KiB, after eight times the usual time. */
    COSTLY("/costly", 8),
    /** 1 KiB, after a tenth of a second even where the service answers all else at once. */
    SLOW("/slow", 1),
    /** As a language model: the head at once, then events for as long as it has a worker and a client. */
    TOKENS("/tokens", 1),
    /** A unary gRPC call, answered with 1 KiB. Every request in HTTP/2 is taken for one. */
    GRPC("/perf.Service/Call", 1);

    private static final List<Work> IN_HTTP1 = List.of(SMALL, LARGE, COSTLY, SLOW, TOKENS);

    private final String path;
    private final int cost;

    Work(String path, int cost) {
        this.path = path;
        this.cost = cost;
    }

    public String path() {
        return path;
    }

    /** How long it holds a worker, against the service's usual time. */
    public int cost() {
        return cost;
    }

    static Work at(String target) {
        for (Work work : IN_HTTP1) {
            if (target.endsWith(work.path)) {
                return work;
            }
        }
        return SMALL;
    }
}
