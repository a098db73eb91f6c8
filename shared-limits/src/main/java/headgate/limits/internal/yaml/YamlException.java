package headgate.limits.internal.yaml;

import java.util.List;

/** A document with mistakes, each as {@code FILE:LINE:COLUMN: what is wrong}. */
public final class YamlException extends Exception {
    private static final long serialVersionUID = 1L;

    private final List<String> errors;

    YamlException(Place place, String message) {
        this(List.of(Findings.line(place, message)));
    }

    YamlException(List<String> errors) {
        super(String.join("\n", errors));
        this.errors = List.copyOf(errors);
    }

    public List<String> errors() {
        return errors;
    }
}
