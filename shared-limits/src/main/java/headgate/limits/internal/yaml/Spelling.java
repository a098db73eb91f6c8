package headgate.limits.internal.yaml;

import java.util.Collection;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Words for messages: what was written, and what was probably meant. */
public final class Spelling {
    private static final int LONGEST_SHOWN = 80;

    private Spelling() {}

    /** In quotes, cut if long, and without what may be the password of a URL. */
    public static String quote(String text) {
        int at = text.lastIndexOf('@');
        String safe = at < 0 ? text : "..." + text.substring(at);
        return "'" + (safe.length() > LONGEST_SHOWN ? safe.substring(0, LONGEST_SHOWN) + "..." : safe) + "'";
    }

    /** Names the choice that {@code word} is a slip for, or else all of them. */
    public static String suggest(String word, Collection<String> choices) {
        String nearest = nearest(word, choices);
        return nearest == null ? "expected one of: " + String.join(", ", choices) : "did you mean '" + nearest + "'?";
    }

    /** The choice that {@code word} is a slip for, if any is near enough. */
    public static @Nullable String nearest(String word, Collection<String> choices) {
        if (word.length() > LONGEST_SHOWN) {
            return null;
        }
        String written = word.toLowerCase(Locale.ROOT);
        String best = null;
        int least = Math.max(1, (written.length() + 1) / 3) + 1;
        for (String choice : choices) {
            int edits = edits(written, choice.toLowerCase(Locale.ROOT));
            if (edits < least) {
                least = edits;
                best = choice;
            }
        }
        return best;
    }

    /** Edit distance, where two neighbours that changed places count once. */
    private static int edits(String a, String b) {
        int[][] cost = new int[a.length() + 1][b.length() + 1];
        for (int i = 0; i <= a.length(); i++) {
            for (int j = 0; j <= b.length(); j++) {
                if (i == 0 || j == 0) {
                    cost[i][j] = i + j;
                    continue;
                }
                int replace = cost[i - 1][j - 1] + (a.charAt(i - 1) == b.charAt(j - 1) ? 0 : 1);
                cost[i][j] = Math.min(replace, Math.min(cost[i - 1][j], cost[i][j - 1]) + 1);
                if (i > 1 && j > 1 && a.charAt(i - 1) == b.charAt(j - 2) && a.charAt(i - 2) == b.charAt(j - 1)) {
                    cost[i][j] = Math.min(cost[i][j], cost[i - 2][j - 2] + 1);
                }
            }
        }
        return cost[a.length()][b.length()];
    }
}
