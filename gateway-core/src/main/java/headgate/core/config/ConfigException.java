package headgate.core.config;

import java.util.List;

/** A configuration that cannot be used. The message is written for the operator, one mistake a line. */
public final class ConfigException extends Exception {
    private static final long serialVersionUID = 1L;

    private final List<String> errors;

    public ConfigException(String message) {
        this(List.of(message));
    }

    public ConfigException(List<String> errors) {
        super(String.join("\n", errors));
        this.errors = List.copyOf(errors);
    }

    public List<String> errors() {
        return errors;
    }
}
