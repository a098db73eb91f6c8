package headgate.loom.server;

import headgate.core.call.Step;
import headgate.core.http.Fields;
import headgate.core.http.ServerResponse;
import headgate.loom.io.Link;
import headgate.loom.io.TransferException;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * One request on a server's wire. Nothing here waits: the call's alarm is rung when more can be read or written. Only
 * the call's thread uses it.
 */
public interface ServerCodec {
    /** True if the connection has carried a request before. */
    boolean reused();

    void writeHead(String method, Step.Forward forward);

    /** True if the server has taken enough of the body for more to be written. */
    boolean hasRoom();

    /** Takes a copy of the next piece of the body. */
    void write(ByteBuffer piece);

    void endRequest(Fields trailers);

    /** Starts to send what was written. Returns true if none of it is left, or the server takes no more. */
    boolean flush();

    /** After a flush that did not finish: true if it is the server that holds the request back. */
    boolean blocked();

    /** How many bytes the server has taken. Only differences mean anything. */
    long sent();

    /** The final response's head, or a 101. Null until it has come. */
    @Nullable
    ResponseHead readHead() throws TransferException;

    void expectBody(ServerResponse response);

    /** The next piece of the body, which lasts until the next read. Null if none has come, or the body has ended. */
    @Nullable
    ByteBuffer read() throws TransferException;

    /** That piece has been passed on. */
    default void used() {}

    /** True once the body's last piece has been read. */
    boolean ended();

    Fields trailers();

    /** Looks for input that the I/O thread has yet to hear of, and tells whether there is any. */
    boolean poll();

    /** The connection after a 101. */
    Link tunnel();

    /** Both messages are whole, so the connection may carry another request. */
    void recycle();

    /** Cuts the request off. */
    void close();
}
