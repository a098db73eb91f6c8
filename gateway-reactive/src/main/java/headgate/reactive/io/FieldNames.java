package headgate.reactive.io;

import io.netty.util.AsciiString;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The field names that one loop met last. The same few come in every message, and a name that is kept brings its hash
 * and its {@code String} with it. A new name takes the place of any other in its slot.
 */
public final class FieldNames {
    private static final int SLOTS = 512;
    private static final int LONGEST = 64;

    private record Spellings(String given, AsciiString lowerCase) {}

    private final @Nullable AsciiString[] read = new AsciiString[SLOTS];
    private final @Nullable Spellings[] written = new Spellings[SLOTS];

    /** The name that these bytes spell, in their case. */
    public AsciiString of(byte[] line, int start, int length) {
        if (length == 0 || length > LONGEST) {
            return new AsciiString(line, start, length, true);
        }
        int end = start + length;
        int slot = (((length * 31 + line[start]) * 31 + line[start + length / 2]) * 31 + line[end - 1]) & (SLOTS - 1);
        AsciiString name = read[slot];
        if (name == null || !Arrays.equals(name.array(), 0, name.length(), line, start, end)) {
            name = new AsciiString(line, start, length, true);
            read[slot] = name;
        }
        return name;
    }

    /** The name as HTTP/2 writes it. */
    AsciiString lowerCase(String name) {
        int slot = name.hashCode() & (SLOTS - 1);
        Spellings known = written[slot];
        if (known == null || !known.given.equals(name)) {
            known = new Spellings(name, new AsciiString(name).toLowerCase());
            written[slot] = name.length() > LONGEST ? null : known;
        }
        return known.lowerCase;
    }
}
