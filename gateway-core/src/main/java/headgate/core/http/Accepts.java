package headgate.core.http;

import java.util.regex.Pattern;

/** Reads the weighted lists of Accept and Accept-Encoding (RFC 9110, section 12.4.2). */
public final class Accepts implements FieldSink {
    /** What a list says of one member. */
    public enum Verdict {
        UNLISTED,
        WANTED,
        REFUSED
    }

    private static final Pattern ZERO_WEIGHT = Pattern.compile("(?i);\\s*+q\\s*+=\\s*+0*+(?:\\.0*+)?\\s*+(?:;|$)");

    private final String field;
    private final String member;
    private Verdict verdict = Verdict.UNLISTED;

    private Accepts(String field, String member) {
        this.field = field;
        this.member = member;
    }

    public static Verdict of(Fields request, String field, String member) {
        Accepts reader = new Accepts(field, member);
        request.forEach(reader);
        return reader.verdict;
    }

    @Override
    public void add(String name, String value) {
        if (!name.equalsIgnoreCase(field)) {
            return;
        }
        for (String item : value.split(",", -1)) {
            if (verdict != Verdict.REFUSED && item.split(";", 2)[0].trim().equalsIgnoreCase(member)) {
                verdict = ZERO_WEIGHT.matcher(item).find() ? Verdict.REFUSED : Verdict.WANTED;
            }
        }
    }
}
