package headgate.limits.internal.yaml;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.api.lowlevel.Parse;
import org.snakeyaml.engine.v2.events.AliasEvent;
import org.snakeyaml.engine.v2.events.CollectionEndEvent;
import org.snakeyaml.engine.v2.events.CollectionStartEvent;
import org.snakeyaml.engine.v2.events.Event;
import org.snakeyaml.engine.v2.events.MappingStartEvent;
import org.snakeyaml.engine.v2.events.NodeEvent;
import org.snakeyaml.engine.v2.events.ScalarEvent;
import org.snakeyaml.engine.v2.exceptions.Mark;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;
import org.snakeyaml.engine.v2.nodes.Tag;

/**
 * Builds nodes from the parser's events. The library's own composer has no bound on depth or on what aliases expand
 * to, and lets a node hold itself.
 */
final class TreeBuilder {
    static final int MAX_DEPTH = 32;
    static final int MAX_VALUES = 200_000;
    private static final Set<String> NULLS = Set.of("null", "Null", "NULL", "~");

    /** {@code weight} is what the node counts for, with all that it holds. */
    private record Anchored(Node node, int weight) {}

    private final String source;
    private final long lastCharacter;
    private final Findings errors;
    private final Iterator<Event> events;
    private final Map<String, Anchored> anchors = new HashMap<>();
    private int values;

    private TreeBuilder(String source, String text, Findings errors) {
        this.source = source;
        lastCharacter = text.stripTrailing().codePoints().count();
        this.errors = errors;
        // One buffer for the whole text: the scanner copies what it holds on each refill.
        LoadSettings settings =
                LoadSettings.builder().setBufferSize(text.length() + 1).build();
        events = new Parse(settings).parseString(text).iterator();
    }

    /** Throws for what stops the reading; adds to {@code errors} what does not. */
    static Node build(String source, String text, Findings errors) throws YamlException {
        try {
            return new TreeBuilder(source, text, errors).onlyDocument();
        } catch (YamlEngineException e) {
            throw SyntaxErrors.explain(e, source, text);
        }
    }

    private Node onlyDocument() throws YamlException {
        Node root = new Node.Nothing(new Place(source, 1, 1), true);
        while (events.hasNext()) {
            if (events.next() instanceof NodeEvent start) {
                Node document = node(start, 0);
                if (document instanceof Node.Nothing) {
                    continue;
                }
                if (!(root instanceof Node.Nothing)) {
                    throw new YamlException(document.place(), "a second document starts here; remove the --- above");
                }
                root = document;
            }
        }
        return root;
    }

    private Node node(Event event, int depth) throws YamlException {
        Place place = placeOf(event);
        if (depth > MAX_DEPTH) {
            throw new YamlException(place, "nested more than " + MAX_DEPTH + " levels deep");
        }
        if (event instanceof AliasEvent alias) {
            return aliased(alias, place);
        }
        int before = values;
        // Long text weighs more, or aliases could make a small file slow to read.
        count(event instanceof ScalarEvent scalar ? 1 + scalar.getValue().length() / 64 : 1, place);
        Node node = event instanceof ScalarEvent scalar
                ? scalar(scalar, place)
                : event instanceof MappingStartEvent ? keys(place, depth) : items(place, depth);
        refuseTag(event, place);
        ((NodeEvent) event)
                .getAnchor()
                .ifPresent(anchor -> anchors.put(anchor.getValue(), new Anchored(node, values - before)));
        return node;
    }

    private Node aliased(AliasEvent alias, Place place) throws YamlException {
        Anchored anchored = anchors.get(alias.getAlias().getValue());
        if (anchored == null) {
            throw new YamlException(
                    place, "no anchor of this name comes before this alias; text that starts with * needs quotes");
        }
        count(anchored.weight(), place);
        return anchored.node();
    }

    private void count(int more, Place place) throws YamlException {
        values += more;
        if (values > MAX_VALUES) {
            throw new YamlException(place, "more than " + MAX_VALUES + " values, counting what aliases stand for");
        }
    }

    private void refuseTag(Event event, Place place) {
        Optional<String> tag =
                event instanceof ScalarEvent scalar ? scalar.getTag() : ((CollectionStartEvent) event).getTag();
        if (tag.isPresent() && !tag.get().startsWith(Tag.PREFIX)) {
            errors.add(place, "tags are not supported; text that starts with ! needs quotes");
        }
    }

    private static Node scalar(ScalarEvent scalar, Place place) {
        String value = scalar.getValue();
        boolean nothing = scalar.isPlain() && (value.isEmpty() || NULLS.contains(value));
        return nothing ? new Node.Nothing(place, !value.isEmpty()) : new Node.Text(place, value);
    }

    private Node items(Place place, int depth) throws YamlException {
        List<Node> items = new ArrayList<>();
        for (Event event = events.next(); !(event instanceof CollectionEndEvent); event = events.next()) {
            items.add(node(event, depth + 1));
        }
        return new Node.Items(place, items);
    }

    private Node keys(Place place, int depth) throws YamlException {
        Map<String, Node.Entry> entries = new LinkedHashMap<>();
        List<Node> merged = new ArrayList<>();
        for (Event event = events.next(); !(event instanceof CollectionEndEvent); event = events.next()) {
            Node key = node(event, depth + 1);
            Event valueStart = events.next();
            Node value = node(valueStart, depth + 1);
            if (!(key instanceof Node.Text keyText)) {
                errors.add(key.place(), "expected the name of a key here");
                continue;
            }
            Place keyPlace = keyText.place();
            String name = keyText.text();
            if (name.equals("<<")) {
                merged.addAll(value instanceof Node.Items list ? list.items() : List.of(value));
            } else if (value instanceof Node.Nothing nothing && !nothing.spelledOut() && endsFile(valueStart)) {
                throw new YamlException(
                        keyPlace, "the file ends at this key, as if half written; give it a value, or remove it");
            } else {
                Node.Entry first = entries.putIfAbsent(name, new Node.Entry(keyPlace, value));
                if (first != null) {
                    errors.add(
                            keyPlace,
                            Spelling.quote(name) + " is already set on line "
                                    + first.place().line() + "; keep one of the two");
                }
            }
        }
        for (Node other : merged) {
            if (other instanceof Node.Keys keys) {
                keys.entries().forEach(entries::putIfAbsent);
            } else {
                errors.add(other.place(), "only keys can be merged with <<; write an alias, as in <<: *defaults");
            }
        }
        return new Node.Keys(place, entries);
    }

    private boolean endsFile(Event event) {
        return event.getEndMark().orElseThrow().getIndex() >= lastCharacter;
    }

    private Place placeOf(Event event) {
        Mark mark = event.getStartMark().orElseThrow();
        return new Place(source, mark.getLine() + 1, mark.getColumn() + 1);
    }
}
