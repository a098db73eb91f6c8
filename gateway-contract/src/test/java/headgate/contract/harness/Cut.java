package headgate.contract.harness;

/** The other side closed or reset the connection. */
public final class Cut extends RuntimeException {
    private static final long serialVersionUID = 1;

    Cut() {
        super("the connection was closed");
    }

    Cut(Exception cause) {
        super("the connection broke", cause);
    }
}
