package headgate.limits.internal.yaml;

import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Fills in {@code ${NAME}} and {@code ${NAME:-default}}. A doubled dollar sign before the brace keeps it as text. */
public final class Variables {
    private static final Pattern OPENING = Pattern.compile("\\$?\\$\\{");
    private static final Pattern REFERENCE = Pattern.compile("\\$\\{([A-Za-z_][A-Za-z0-9_]*+)(?::-([^{}]*+))?}");

    private Variables() {}

    /** What a variable holds is never searched for further variables. No message quotes {@code text}. */
    static String fill(String text, Map<String, String> environment) {
        StringBuilder filled = new StringBuilder();
        Matcher opening = OPENING.matcher(text);
        int done = 0;
        while (opening.find(done)) {
            filled.append(text, done, opening.start());
            if (opening.group().startsWith("$$")) {
                filled.append("${");
                done = opening.end();
                continue;
            }
            Matcher reference = REFERENCE.matcher(text).region(opening.start(), text.length());
            if (!reference.lookingAt()) {
                throw new IllegalArgumentException(
                        "a variable is written ${NAME} or ${NAME:-default}; for the characters ${ write $${");
            }
            filled.append(valueOf(reference, environment));
            done = reference.end();
        }
        return filled.append(text, done, text.length()).toString();
    }

    private static String valueOf(Matcher reference, Map<String, String> environment) {
        String name = reference.group(1);
        String fallback = reference.group(2);
        String value = environment.get(name);
        if (fallback != null && (value == null || value.isEmpty())) {
            return fallback;
        }
        if (value == null) {
            throw new IllegalArgumentException(
                    "the variable " + name + " is not set; set it, or write ${" + name + ":-default}");
        }
        return value;
    }

    /** Text that reads back as {@code text}. */
    static String escape(String text) {
        return text.replace("${", "$${");
    }

    /** Leaves only the names, since a default may be a secret. */
    public static String withoutDefaults(String text) {
        return REFERENCE.matcher(text).replaceAll("\\${$1}");
    }
}
