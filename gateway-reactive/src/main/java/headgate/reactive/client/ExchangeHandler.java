package headgate.reactive.client;

/** Serves one {@link ClientExchange}, and ends it with {@code finish} or {@code abort}. */
public interface ExchangeHandler {
    void start();

    /** An HTTP/1 client has ended its input after a whole request. True if that counts as leaving. */
    boolean clientEndedInput();

    /** The connection or the stream has closed. This may also come after the end. */
    void clientLeft();
}
