package headgate.spring;

import headgate.limits.Limiter;
import headgate.limits.Priority;
import headgate.limits.internal.http.HttpRules;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.springframework.http.server.PathContainer;

/** A limiter, with the settings that say how requests meet it. */
final class NamedLimit {
    /** What a limit reads of a request, on either stack. */
    interface Request {
        String method();

        /** Without the application's context path. */
        PathContainer path();

        @Nullable
        String header(String name);

        @Nullable
        String clientAddress();
    }

    final String name;
    final HeadgateProperties.Limit settings;
    final Limiter limiter;
    /** Each hears of every request as it ends. */
    final List<Consumer<LimitedRequest.Ending>> listeners = new CopyOnWriteArrayList<>();

    private final PathTable<Priority> priorities = new PathTable<>();

    NamedLimit(String name, HeadgateProperties.Limit settings, Limiter limiter) {
        this.name = name;
        this.settings = settings;
        this.limiter = limiter;
        settings.priorities().forEach((priority, paths) -> paths.forEach(path -> priorities.put(path, priority)));
    }

    /**
     * Asks for a permit, and never blocks. The result must be ended, on every path.
     *
     * @param usual the priority of a request that none of this limit's priorities match
     */
    LimitedRequest admit(Request request, Priority usual) {
        Priority priority = priorities.find(request.path());
        return new LimitedRequest(this, limiter.acquire(priority == null ? usual : priority, keyOf(request)));
    }

    private @Nullable String keyOf(Request request) {
        String header = settings.fairBy().header();
        if (header != null) {
            return HttpRules.keyOf(request.header(header));
        }
        return settings.fairBy().clientIp() ? HttpRules.keyOf(request.clientAddress()) : null;
    }

    @Override
    public String toString() {
        return name;
    }
}
