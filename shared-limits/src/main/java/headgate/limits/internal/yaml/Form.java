package headgate.limits.internal.yaml;

import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Pattern;

/**
 * How one kind of value is written.
 *
 * @param reader throws {@link IllegalArgumentException} with the rest of a sentence whose subject is the value, such as
 *     "is not a whole number"
 * @param writer gives the one spelling that is printed: a string, a number or a boolean
 * @param secret whether messages must not quote the value
 */
public record Form<T>(Function<String, T> reader, Function<T, Object> writer, boolean secret) {
    // "16.0" comes from programs that write JSON. "1.000" is refused, being a thousand in much of the world.
    private static final Pattern WHOLE =
            Pattern.compile("([+-]?(?:\\d{1,18}|[1-9]\\d{0,2}(?:[_, ]\\d{3}){1,5}))(?:\\.00?)?");

    public static final Form<Boolean> BOOLEAN = new Form<>(Form::readBoolean, value -> value, false);

    /** A form whose values are printed by their {@code toString}. */
    public static <T> Form<T> of(Function<String, T> reader) {
        return new Form<>(reader, Object::toString, false);
    }

    public static Form<Integer> atLeast(int least) {
        return between(least, Integer.MAX_VALUE);
    }

    public static Form<Integer> between(int least, int most) {
        return new Form<>(text -> readWhole(text, least, most), value -> value, false);
    }

    /** The constants of an enum, in any letter case, with {@code ROUND_ROBIN} printed as {@code round-robin}. */
    public static <E extends Enum<E>> Form<E> choice(Class<E> type) {
        Map<String, E> choices = new LinkedHashMap<>();
        for (E constant : type.getEnumConstants()) {
            choices.put(word(constant.name()), constant);
        }
        Function<String, E> reader = text -> {
            E chosen = choices.get(word(text));
            if (chosen == null) {
                throw new IllegalArgumentException("is not known; " + Spelling.suggest(text, choices.keySet()));
            }
            return chosen;
        };
        return new Form<>(reader, value -> word(value.name()), false);
    }

    /** A fixed word as it is compared and printed. */
    public static String word(String text) {
        return text.toLowerCase(Locale.ROOT).replace('_', '-').replace(' ', '-');
    }

    public T read(String text) {
        return reader.apply(text);
    }

    public Object write(T value) {
        return writer.apply(value);
    }

    private static boolean readBoolean(String text) {
        return switch (word(text)) {
            case "true", "yes", "on" -> true;
            case "false", "no", "off" -> false;
            default -> throw new IllegalArgumentException("is neither true nor false");
        };
    }

    private static int readWhole(String text, int least, int most) {
        var whole = WHOLE.matcher(text);
        if (!whole.matches()) {
            throw new IllegalArgumentException("is not a whole number; write it in digits alone, such as 16");
        }
        long value = Long.parseLong(whole.group(1).replaceAll("[_, ]", ""));
        if (value < least) {
            throw new IllegalArgumentException("is too small; the least is " + least);
        }
        if (value > most) {
            throw new IllegalArgumentException("is too large; the most is " + most);
        }
        return (int) value;
    }
}
