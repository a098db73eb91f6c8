package headgate.limits.internal.yaml;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A group of keys. A mistake is noted and the value reads as unset, so that one pass finds every mistake. A section
 * that the file leaves out reads as empty.
 */
public final class Section {
    private static final Pattern ITEM_SEPARATOR = Pattern.compile("[,\\s]+");

    final @Nullable Section parent;
    final String name;
    final Node.Entry written;
    final Map<String, Node.Entry> entries = new LinkedHashMap<>();
    final Set<String> known = new LinkedHashSet<>();
    /** Keys that are needed and absent, each with the message for it. */
    final Map<String, String> missing = new LinkedHashMap<>();

    final List<Section> children = new ArrayList<>();
    final Map<String, Object> printed = new LinkedHashMap<>();
    private final Set<String> faulty = new HashSet<>();
    private final Document document;

    Section(Document document, @Nullable Section parent, String name, Node.Entry written) {
        this.document = document;
        this.parent = parent;
        this.name = name;
        this.written = written;
        if (written.value() instanceof Node.Keys keys) {
            entries.putAll(keys.entries());
        }
    }

    /** The value, or {@code fallback} where the key is not set. */
    public <T> T get(String key, Form<T> form, T fallback) {
        T value = optional(key, form);
        if (value != null) {
            return value;
        }
        print(key, printable(form, fallback));
        return fallback;
    }

    public <T> @Nullable T optional(String key, Form<T> form) {
        Node node = valueOf(key);
        String text = node == null ? null : textOf(key, node);
        T value = node == null || text == null ? null : read(key, node, text, form);
        if (value != null) {
            print(key, printable(form, value));
        }
        return value;
    }

    /** Reads a key that must be set. Where it is missing, the message shows {@code example} as its value. */
    public <T> @Nullable T required(String key, Form<T> form, String example) {
        require(key, "'" + key + "' is missing; add it, as in " + key + ": " + example);
        return optional(key, form);
    }

    /** Text with its blanks and line ends kept. Empty where the key is not set. */
    public String verbatim(String key) {
        Node node = valueOf(key);
        String kept = "";
        if (node instanceof Node.Text blank && blank.text().isBlank()) {
            kept = blank.text();
        } else if (node != null && textOf(key, node) != null && node instanceof Node.Text scalar) {
            kept = Variables.fill(scalar.text(), document.environment);
        }
        print(key, Variables.escape(kept));
        return kept;
    }

    /** Reports {@code message} if the key is not set, unless it is there with a slip that is reported anyway. */
    public void require(String key, String message) {
        if (!has(key)) {
            missing.put(key, message);
        }
    }

    /** A list of values. One value alone, or several with commas between them, count as a list. */
    public <T> List<T> list(String key, Form<T> form) {
        List<T> values = new ArrayList<>();
        for (Node item : itemsOf(key)) {
            String text = textOf(key, item);
            for (String part : text == null ? new String[0] : ITEM_SEPARATOR.split(text, -1)) {
                T value = part.isEmpty() ? null : read(key, item, part, form);
                if (value != null) {
                    values.add(value);
                }
            }
        }
        print(key, values.stream().map(value -> printable(form, value)).toList());
        return values;
    }

    public Section section(String key) {
        Node.Entry absent = new Node.Entry(written.place(), new Node.Nothing(written.place(), true));
        Section child = child(key, entries.getOrDefault(key, absent));
        print(key, child.printed);
        return child;
    }

    /** Null where the key is not set, or has nothing under it. */
    public @Nullable Section optionalSection(String key) {
        Node node = valueOf(key);
        return node == null || node instanceof Node.Nothing ? null : section(key);
    }

    /** A list of sections. */
    public List<Section> sections(String key) {
        return sections(key, null);
    }

    /** A list of sections, in which an item that is only a value stands for {@code mainKey}. */
    public List<Section> sections(String key, @Nullable String mainKey) {
        List<Section> sections = new ArrayList<>();
        for (Node item : itemsOf(key)) {
            if (item instanceof Node.Nothing) {
                fail(key, item.place(), "this item is empty");
            } else if (mainKey != null && item instanceof Node.Text) {
                Node keys = new Node.Keys(item.place(), Map.of(mainKey, new Node.Entry(item.place(), item)));
                sections.add(child(key, new Node.Entry(item.place(), keys)));
            } else {
                sections.add(child(key, new Node.Entry(item.place(), item)));
            }
        }
        print(key, sections.stream().map(section -> section.printed).toList());
        return sections;
    }

    /** The keys as written, for a section whose keys are names that the user chose. */
    public List<String> keys() {
        return List.copyOf(entries.keySet());
    }

    /** Whether nothing at all is written here, not even a thing of the wrong shape. */
    public boolean isEmpty() {
        return entries.isEmpty() && (written.value() instanceof Node.Keys || written.value() instanceof Node.Nothing);
    }

    public boolean has(String key) {
        return valueOf(key) != null;
    }

    /** Whether the key is there with nothing after its colon. */
    public boolean isBlank(String key) {
        return valueOf(key) instanceof Node.Nothing;
    }

    public boolean hasList(String key) {
        return valueOf(key) instanceof Node.Items;
    }

    public boolean hasSection(String key) {
        return valueOf(key) instanceof Node.Keys;
    }

    /** Whether a mistake was found in the key's value, so that judging it with others would only mislead. */
    public boolean isFaulty(String key) {
        return faulty.contains(key);
    }

    /** The value before variables are filled in; empty if it is not text. */
    public String asWritten(String key) {
        return valueOf(key) instanceof Node.Text text ? text.text().strip() : "";
    }

    /** Stands in for whatever the file says. */
    public void override(String key, Node value) {
        entries.put(key, new Node.Entry(value.place(), value));
    }

    /** Whether the value is {@code ''}, which other reads refuse. If it is, the key counts as read. */
    public boolean takeEmptyText(String key) {
        boolean empty =
                valueOf(key) instanceof Node.Text scalar && scalar.text().isEmpty();
        if (empty) {
            print(key, "");
        }
        return empty;
    }

    /** Accepts the key without reading it. */
    public void ignore(String key) {
        entries.remove(key);
    }

    /** Sets what {@link Document#print()} shows for the key. */
    public void print(String key, Object value) {
        printed.put(key, value);
    }

    /** Where the key is set, or else where this section starts. */
    public Place placeOf(String key) {
        Node.Entry entry = entries.get(key);
        return entry == null ? written.place() : entry.place();
    }

    public void error(String key, String message) {
        faulty.add(key);
        document.errors.add(placeOf(key), message);
    }

    public void warn(String key, String message) {
        document.warnings.add(placeOf(key), "warning: " + message);
    }

    private Section child(String key, Node.Entry entry) {
        known.add(key);
        Section child = new Section(document, this, key, entry);
        children.add(child);
        return child;
    }

    private @Nullable Node valueOf(String key) {
        known.add(key);
        Node.Entry entry = entries.get(key);
        return entry == null || (entry.value() instanceof Node.Nothing nothing && nothing.spelledOut())
                ? null
                : entry.value();
    }

    private List<Node> itemsOf(String key) {
        Node node = valueOf(key);
        if (node == null || node instanceof Node.Nothing) {
            return List.of();
        }
        return node instanceof Node.Items list ? list.items() : List.of(node);
    }

    private @Nullable String textOf(String key, Node node) {
        if (!(node instanceof Node.Text scalar)) {
            String problem = "expected a value, not keys; text that holds ': ' or starts with { needs quotes";
            if (node instanceof Node.Nothing) {
                problem = "has no value; give it one, or remove it";
            } else if (node instanceof Node.Items) {
                problem = "expected one value, not a list; text that starts with [ needs quotes";
            }
            fail(key, node.place(), problem);
            return null;
        }
        Place place = scalar.place();
        String text = scalar.text();
        try {
            String filled = (place.isFlag() ? text : Variables.fill(text, document.environment)).strip();
            if (!filled.isEmpty()) {
                return filled;
            }
            fail(key, place, text.isBlank() ? "is empty" : Variables.withoutDefaults(text) + " is empty");
        } catch (IllegalArgumentException e) {
            fail(key, place, String.valueOf(e.getMessage()));
        }
        return null;
    }

    private <T> @Nullable T read(String key, Node node, String text, Form<T> form) {
        try {
            return form.read(text);
        } catch (IllegalArgumentException e) {
            fail(key, node.place(), (form.secret() ? "the value" : Spelling.quote(text)) + " " + e.getMessage());
            return null;
        }
    }

    private void fail(String key, Place place, String problem) {
        faulty.add(key);
        document.errors.add(place, place.isFlag() ? problem : key + ": " + problem);
    }

    private static <T> Object printable(Form<T> form, T value) {
        Object spelled = form.write(value);
        return spelled instanceof String text ? Variables.escape(text) : spelled;
    }
}
