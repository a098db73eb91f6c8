package headgate.core.http;

/** A view of an engine's own header or trailer fields. Each char of a name or value is one byte on the wire. */
public interface Fields {
    /** Gives one line at a time. Lines of one name keep their order. */
    void forEach(FieldSink sink);
}
