package headgate.core.http;

/** Takes field lines, such as an outbound message's headers. */
public interface FieldSink {
    void add(String name, String value);
}
