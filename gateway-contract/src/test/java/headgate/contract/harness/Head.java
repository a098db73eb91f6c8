package headgate.contract.harness;

import java.util.List;
import java.util.Locale;

/** A request's or a response's head, line by line as it arrived. */
public record Head(String startLine, List<String> fields) {
    public String method() {
        return startLine.split(" ", -1)[0];
    }

    public String target() {
        return startLine.split(" ", -1)[1];
    }

    public int status() {
        return Integer.parseInt(startLine.split(" ", -1)[1]);
    }

    /** The value of each line with this name, in order. */
    public List<String> values(String name) {
        return fields.stream()
                .filter(field -> field.regionMatches(true, 0, name + ":", 0, name.length() + 1))
                .map(field -> field.substring(name.length() + 1).trim())
                .toList();
    }

    /** The values of all lines with this name as one list, which is empty text if there is none. */
    public String value(String name) {
        return String.join(", ", values(name));
    }

    public List<String> names() {
        return fields.stream()
                .map(field -> field.substring(0, field.indexOf(':')).toLowerCase(Locale.ROOT))
                .toList();
    }
}
