package headgate.limits.internal.yaml;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.io.StringWriter;
import java.nio.charset.CharacterCodingException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.snakeyaml.engine.v2.api.Dump;
import org.snakeyaml.engine.v2.api.DumpSettings;
import org.snakeyaml.engine.v2.api.YamlUnicodeReader;
import org.snakeyaml.engine.v2.common.FlowStyle;
import org.snakeyaml.engine.v2.schema.CoreSchema;

/** One reading of one YAML text: ask {@link #root()} for every setting, then call {@link #finish()}. */
public final class Document {
    static final int MAX_BYTES = 1 << 20;
    private static final String TOO_LARGE = "larger than 1MiB, which is the most that is read";

    final Findings errors;
    final Findings warnings = new Findings();
    final Map<String, String> environment;
    private final Section root;

    private Document(Node tree, Findings errors, Map<String, String> environment) {
        this.errors = errors;
        this.environment = environment;
        root = new Section(this, null, "", new Node.Entry(tree.place(), tree));
    }

    /** Settings that come from the command line. */
    public static Document of(Node tree, Map<String, String> environment) {
        return new Document(tree, new Findings(), environment);
    }

    /** Parses {@code text}, which messages call {@code source}. */
    public static Document parse(String source, String text, Map<String, String> environment) throws YamlException {
        if (text.length() > MAX_BYTES) {
            throw new YamlException(new Place(source, 1, 1), TOO_LARGE);
        }
        Findings errors = new Findings();
        // Text copied from a web page has no-break spaces, which look the same and would change the structure.
        String spaced = text.replaceAll("\\p{Zs}", " ");
        return new Document(TreeBuilder.build(source, spaced, errors), errors, environment);
    }

    public static Document read(Path file, Map<String, String> environment) throws YamlException {
        String source = file.toString();
        try (InputStream in = Files.newInputStream(file)) {
            return parse(source, decode(source, in.readNBytes(MAX_BYTES + 1)), environment);
        } catch (IOException e) {
            String why = e instanceof NoSuchFileException
                    ? "no such file"
                    : e instanceof AccessDeniedException ? "permission denied" : "cannot be read: " + e.getMessage();
            throw new YamlException(new Place(source, 0, 0), why);
        }
    }

    private static String decode(String source, byte[] bytes) throws IOException, YamlException {
        if (bytes.length > MAX_BYTES) {
            throw new YamlException(new Place(source, 1, 1), TOO_LARGE);
        }
        try (Reader reader = new YamlUnicodeReader(new ByteArrayInputStream(bytes))) {
            StringWriter text = new StringWriter();
            reader.transferTo(text);
            return text.toString();
        } catch (CharacterCodingException e) {
            String marked = new String(bytes, UTF_8);
            Place place = Place.after(source, marked.substring(0, Math.max(0, marked.indexOf('\uFFFD'))));
            throw new YamlException(place, "this is not UTF-8; save the file as UTF-8");
        }
    }

    public Section root() {
        return root;
    }

    /** Throws with every mistake, the keys that nobody asked for among them. Until then a bad value reads as unset. */
    public void finish() throws YamlException {
        UnknownKeys.report(root, errors);
        if (!errors.isEmpty()) {
            throw new YamlException(errors.lines());
        }
    }

    /** What is legal but surely not meant. */
    public List<String> warnings() {
        return warnings.lines();
    }

    /** Every setting that was asked for, defaults included, as YAML that reads the same. */
    public String print() {
        DumpSettings settings = DumpSettings.builder()
                .setSchema(new CoreSchema())
                .setDefaultFlowStyle(FlowStyle.BLOCK)
                .setIndicatorIndent(2)
                .setIndentWithIndicator(true)
                .setSplitLines(false)
                .setDereferenceAliases(true)
                .build();
        return new Dump(settings).dumpToString(root.printed);
    }

    /** The keys that were asked for, such as {@code pools.app.limit.policy}, for tests of the schema and the manual. */
    public Set<String> knownKeys() {
        Set<String> keys = new TreeSet<>();
        collect(root, "", keys);
        return keys;
    }

    private static void collect(Section section, String prefix, Set<String> keys) {
        section.known.forEach(key -> keys.add(prefix + key));
        section.children.forEach(child -> collect(child, prefix + child.name + ".", keys));
    }
}
