package headgate.core.http;

/** A view of a request as its engine parsed it. HTTP/2's {@code :authority} appears as one Host field. */
public interface RequestHead extends Fields {
    String method();

    /** The request target exactly as it was sent, one char a byte. */
    String target();

    Protocol protocol();

    /** True for an HTTP/2 request whose head did not end the stream. HTTP/1 says this in its fields. */
    boolean streamContinues();
}
