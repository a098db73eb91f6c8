package headgate.core.http;

/** Which trailer fields are passed on, in either direction. */
public final class Trailers {
    private Trailers() {}

    /** Leaves out whatever the gateway would have judged in a head, since a receiver may merge the two. */
    public static void copy(Fields from, FieldSink to) {
        from.forEach((name, value) -> {
            if (FieldKind.of(name) == FieldKind.OTHER && Syntax.isField(name, value)) {
                to.add(name, value);
            }
        });
    }
}
