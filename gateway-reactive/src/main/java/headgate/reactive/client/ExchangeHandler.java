package headgate.reactive.client;

/** Serves one {@link ClientExchange}, and ends it with {@code finish} or {@code abort}. */
public interface ExchangeHandler {
    void start();

    /** The connection or the stream has closed. This may also come after the end. */
    void clientLeft();
}
