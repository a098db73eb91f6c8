package headgate.loom.io;

import headgate.core.http.FieldSink;
import headgate.core.http.Fields;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Field lines in the order and spelling in which they were sent. */
public final class FieldList implements Fields, FieldSink {
    public static final Fields NONE = _ -> {};

    private static final String[] EMPTY = {};
    private static final int USUAL_LINES = 8;

    /** Names and values in turn. */
    private String[] texts = EMPTY;

    private int size;

    @Override
    public void add(String name, String value) {
        if (size == texts.length) {
            texts = Arrays.copyOf(texts, 2 * Math.max(size, USUAL_LINES));
        }
        texts[size++] = name;
        texts[size++] = value;
    }

    @Override
    public void forEach(FieldSink sink) {
        for (int i = 0; i < size; i += 2) {
            sink.add(texts[i], texts[i + 1]);
        }
    }

    @Override
    public @Nullable String first(String name) {
        for (int i = 0; i < size; i += 2) {
            if (texts[i].equalsIgnoreCase(name)) {
                return texts[i + 1];
            }
        }
        return null;
    }

    public boolean isEmpty() {
        return size == 0;
    }
}
