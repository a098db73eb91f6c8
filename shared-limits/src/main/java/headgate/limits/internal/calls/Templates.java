package headgate.limits.internal.calls;

import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Turns a call's name, such as {@code GET /orders/17/invoice}, into a number that is the same for all calls of its
 * kind. A word counts once it has recurred at its position; numbers and all other words are alike. Only hashes are
 * kept. Not thread-safe.
 */
final class Templates {
    private static final int POSITIONS = 10;
    private static final int WORDS_PER_POSITION = 128;
    private static final int CANDIDATES_PER_POSITION = 32;
    private static final int SIGHTINGS_TO_KNOW = 4;
    /** Bounds the work for one name. */
    private static final int CHARACTERS_READ = 256;

    private static final long ANY_WORD = 0;
    private static final long FNV_PRIME = 0x100000001b3L;

    private final Position[] positions =
            Stream.generate(Position::new).limit(POSITIONS).toArray(Position[]::new);

    long of(String name) {
        int end = Math.min(name.length(), CHARACTERS_READ);
        long template = 1;
        int at = 0;
        for (int position = 0; position < POSITIONS && at < end; position++) {
            while (at < end && isSeparator(name.charAt(at))) {
                at++;
            }
            long word = 1;
            boolean number = true;
            for (; at < end && !isSeparator(name.charAt(at)); at++) {
                char each = name.charAt(at);
                word = (word ^ each) * FNV_PRIME;
                number &= each >= '0' && each <= '9';
            }
            template = (template ^ (number || !positions[position].knows(word) ? ANY_WORD : word)) * FNV_PRIME;
        }
        return template;
    }

    /** Forgets the words that were not seen since this was last called. */
    void forgetUnused() {
        for (Position position : positions) {
            position.known.values().removeIf(use -> !use.seen);
            position.known.values().forEach(use -> use.seen = false);
        }
    }

    private static boolean isSeparator(char character) {
        return character == '/' || character == ' ' || character == '?' || character == '&' || character == '=';
    }

    private static final class Use {
        boolean seen = true;
    }

    /** New words compete with each other for the candidates' places, and never with a known word. */
    private static final class Position {
        final Map<Long, Use> known = new HashMap<>();
        private final long[] candidates = new long[CANDIDATES_PER_POSITION];
        private final byte[] sightings = new byte[CANDIDATES_PER_POSITION];

        boolean knows(long word) {
            Use use = known.get(word);
            if (use != null) {
                use.seen = true;
                return true;
            }
            int slot = Math.floorMod(Long.hashCode(word * FNV_PRIME) >>> 8, CANDIDATES_PER_POSITION);
            if (candidates[slot] != word) {
                candidates[slot] = word;
                sightings[slot] = 0;
            }
            if (known.size() == WORDS_PER_POSITION || ++sightings[slot] < SIGHTINGS_TO_KNOW) {
                return false;
            }
            sightings[slot] = 0;
            known.put(word, new Use());
            return true;
        }
    }
}
