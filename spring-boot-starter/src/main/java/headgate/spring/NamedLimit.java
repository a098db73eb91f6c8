package headgate.spring;

import headgate.limits.Admission;
import headgate.limits.Limiter;
import headgate.limits.Policy;
import headgate.limits.Priority;
import headgate.limits.internal.http.HttpRules;
import headgate.spring.HeadgateProperties.HoldStreams;
import java.util.List;
import java.util.Objects;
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
    final HoldStreams holdStreams;
    /** Each hears of every request as it ends. */
    final List<Consumer<LimitedRequest.Ending>> listeners = new CopyOnWriteArrayList<>();

    private final PathTable<Priority> priorities = new PathTable<>();

    NamedLimit(String name, HeadgateProperties.Limit settings, Limiter limiter) {
        this.name = name;
        this.settings = settings;
        this.limiter = limiter;
        this.holdStreams =
                Objects.requireNonNullElse(settings.holdStreams(), learns() ? HoldStreams.AUTO : HoldStreams.FALSE);
        settings.priorities().forEach((priority, paths) -> paths.forEach(path -> priorities.put(path, priority)));
    }

    /**
     * Asks for a permit, and never blocks. The result must be ended, on every path.
     *
     * @param usual the priority of a request that none of this limit's priorities match
     */
    LimitedRequest admit(Request request, Priority usual) {
        Priority priority = priorities.find(request.path());
        Admission admission = limiter.acquire(priority == null ? usual : priority, keyOf(request));
        return new LimitedRequest(this, request.method() + " " + request.path().value(), admission);
    }

    /** Whether the limiter needs to hear how each response goes. A fixed limit that parks nothing does not. */
    boolean timesRequests() {
        return holdStreams == HoldStreams.AUTO || learns();
    }

    private boolean learns() {
        return limiter.spec().policy() == Policy.GRADIENT;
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
