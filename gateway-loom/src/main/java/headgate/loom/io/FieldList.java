package headgate.loom.io;

import headgate.core.http.FieldSink;
import headgate.core.http.Fields;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Field lines in the order and spelling in which they were sent. */
public final class FieldList implements Fields, FieldSink {
    public static final Fields NONE = _ -> {};

    private final List<String> texts = new ArrayList<>(24);

    @Override
    public void add(String name, String value) {
        texts.add(name);
        texts.add(value);
    }

    @Override
    public void forEach(FieldSink sink) {
        for (int i = 0; i < texts.size(); i += 2) {
            sink.add(texts.get(i), texts.get(i + 1));
        }
    }

    @Override
    public @Nullable String first(String name) {
        for (int i = 0; i < texts.size(); i += 2) {
            if (texts.get(i).equalsIgnoreCase(name)) {
                return texts.get(i + 1);
            }
        }
        return null;
    }

    public boolean isEmpty() {
        return texts.isEmpty();
    }
}
