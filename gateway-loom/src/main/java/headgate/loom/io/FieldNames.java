package headgate.loom.io;

import io.undertow.util.HttpString;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The field names that were met last. The same few come in every message, so each is made once. A new name takes the
 * place of any other in its slot. Entries never change, so threads share the tables without a lock.
 */
public final class FieldNames {
    private static final int SLOTS = 512;
    private static final int LONGEST = 64;

    @SuppressWarnings("ArrayRecordComponent") // Never compared or changed.
    private record Read(byte[] bytes, String name) {}

    private record Key(String name, HttpString key) {}

    private static final @Nullable Read[] READ = new Read[SLOTS];
    private static final @Nullable Key[] KEYS = new Key[SLOTS];

    private FieldNames() {}

    /** The name that these bytes spell, in their case. There is at least one. */
    static String of(byte[] line, int start, int end) {
        int length = end - start;
        int slot = (((length * 31 + line[start]) * 31 + line[start + length / 2]) * 31 + line[end - 1]) & (SLOTS - 1);
        Read known = READ[slot];
        if (known != null && Arrays.equals(known.bytes, 0, known.bytes.length, line, start, end)) {
            return known.name;
        }
        String name = new String(line, start, length, StandardCharsets.ISO_8859_1);
        if (length <= LONGEST) {
            READ[slot] = new Read(Arrays.copyOfRange(line, start, end), name);
        }
        return name;
    }

    /** The name as a key of Undertow's header maps, in its case. */
    public static HttpString key(String name) {
        int slot = name.hashCode() & (SLOTS - 1);
        Key known = KEYS[slot];
        if (known != null && known.name.equals(name)) {
            return known.key;
        }
        HttpString key = new HttpString(name);
        if (name.length() <= LONGEST) {
            KEYS[slot] = new Key(name, key);
        }
        return key;
    }
}
