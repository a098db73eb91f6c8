package headgate.cli;

import headgate.core.config.EngineKind;
import headgate.core.gateway.Engine;

/** Finds an engine by the name of its class, so that a process loads only the one that it runs. */
public final class Engines {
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
