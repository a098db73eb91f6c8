package headgate.core.config;

import java.util.Locale;

/** Which engine moves the bytes. */
public enum EngineKind {
    LOOM("undertow-handlers"),
    REACTIVE("spring-config");

    private final String frameworkKey;

    EngineKind(String frameworkKey) {
        this.frameworkKey = frameworkKey;
    }

    /** The key that names the file of this engine's framework. */
    public String frameworkKey() {
        return frameworkKey;
    }

    public String word() {
        return name().toLowerCase(Locale.ROOT);
    }
}
