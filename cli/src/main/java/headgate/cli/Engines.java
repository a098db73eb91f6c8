package headgate.cli;

import headgate.core.Engine;
import headgate.core.config.EngineKind;
import java.net.BindException;
import java.util.Objects;
import java.util.logging.Logger;
import java.util.stream.Stream;

/** Finds an engine by the name of its class, so that a process loads only the one that it runs. */
public final class Engines {
    /** Held here, because a logger that is collected forgets its filter. */
    private static final Logger SPRING_START = Logger.getLogger("org.springframework.boot.SpringApplication");

    private static final Logger SPRING_CONTEXT = Logger.getLogger(
            "org.springframework.boot.web.server.reactive.context.ReactiveWebServerApplicationContext");

    static {
        // Spring logs a port in use before it throws. The command says that once, and in the user's terms.
        SPRING_START.setFilter(event -> Stream.iterate(event.getThrown(), Objects::nonNull, Throwable::getCause)
                .noneMatch(BindException.class::isInstance));
        SPRING_CONTEXT.setFilter(event -> !String.valueOf(event.getMessage()).contains("cancelling refresh"));
    }

    private Engines() {}

    public static Engine load(EngineKind kind) {
        String name = switch (kind) {
            case LOOM -> "headgate.loom.LoomEngine";
            case REACTIVE -> "headgate.reactive.ReactiveEngine";
        };
        try {
            return Class.forName(name).asSubclass(Engine.class).getConstructor().newInstance();
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("cannot load " + name, e);
        }
    }
}
