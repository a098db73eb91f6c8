package headgate.core.config;

/** Which engine moves the bytes. */
public enum EngineKind {
    LOOM,
    REACTIVE
}
