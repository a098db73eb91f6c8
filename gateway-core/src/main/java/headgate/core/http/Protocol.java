package headgate.core.http;

/** The HTTP version of a message. */
public enum Protocol {
    HTTP_1_0,
    HTTP_1_1,
    HTTP_2
}
