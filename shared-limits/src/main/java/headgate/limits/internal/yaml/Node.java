package headgate.limits.internal.yaml;

import java.util.List;
import java.util.Map;

/** A piece of a document, with aliases and merge keys already resolved. */
public sealed interface Node {
    Place place();

    /** Every scalar is text until a {@link Form} reads it, so quotes never change a value. */
    record Text(Place place, String text) implements Node {}

    record Items(Place place, List<Node> items) implements Node {}

    record Keys(Place place, Map<String, Entry> entries) implements Node {}

    /** No value: {@code null} if {@code spelledOut}, or else nothing at all after the colon. */
    record Nothing(Place place, boolean spelledOut) implements Node {}

    /** A value, and the place of its key. */
    record Entry(Place place, Node value) {}
}
