package headgate.core.http;

import org.jspecify.annotations.Nullable;

/** A view of an engine's own header or trailer fields. Each char of a name or value is one byte on the wire. */
public interface Fields {
    /** Gives one line at a time. Lines of one name keep their order. */
    void forEach(FieldSink sink);

    /** The first line of this name, or null. */
    default @Nullable String first(String name) {
        var first = new FieldSink() {
            @Nullable
            String found;

            @Override
            public void add(String each, String value) {
                if (found == null && each.equalsIgnoreCase(name)) {
                    found = value;
                }
            }
        };
        forEach(first);
        return first.found;
    }
}
