package headgate.reactive.server;

import headgate.core.call.Failure;
import headgate.core.call.Step;
import headgate.core.http.Fields;
import headgate.reactive.io.Outbox;
import io.netty.buffer.ByteBuf;
import org.jspecify.annotations.Nullable;

/** One request on a server's wire, in whichever protocol the server speaks. */
public interface ServerCodec {
    /** Hears of the response. It only takes note of each part, and acts on them at {@link #readComplete}. */
    interface Listener {
        /** The request may now be written. */
        void connected(boolean reused);

        /** The final head, or a 101. Other interim responses are dropped. */
        void head(ResponseHead head);

        /** Takes over a piece of the body, or of a tunnel's bytes. */
        void data(ByteBuf piece);

        /** As {@link #data}, for a piece that is only lent. */
        void copyData(ByteBuf piece);

        void end(@Nullable Fields trailers);

        /** The response will never be whole, unless it already is. */
        void broke(Failure failure);

        void readComplete();
    }

    /** Ends in {@link Listener#connected} or {@link Listener#broke}, perhaps before it returns. */
    void connect(Step.Forward forward);

    /** The head leaves with the next flush of the {@link #outbox}. */
    void writeHead(String method, Step.Forward forward);

    Outbox outbox();

    void pause(boolean paused);

    /** Tells the server of a tunnel that no more will come, and goes on reading from it. */
    void endOutput();

    /** Both messages are whole, and the connection may serve another request. */
    void recycle();

    /** Ends the request, so that a part of it never looks whole to the server. The listener hears nothing more. */
    void close();
}
