package headgate.reactive.client;

import headgate.core.http.Protocol;
import headgate.reactive.io.Http2Outbox;
import headgate.reactive.io.Inbox;
import headgate.reactive.io.NettyFields;
import headgate.reactive.io.Outbox;
import io.netty.buffer.ByteBuf;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaderValues;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http2.Http2Error;
import io.netty.handler.codec.http2.Http2Exception;
import io.netty.handler.codec.http2.Http2Headers;
import io.netty.handler.codec.http2.Http2Stream;
import java.util.Objects;

/** A request and its response on an HTTP/2 stream. */
final class Http2Exchange extends ClientExchange {
    private final Http2Connection connection;
    private final Http2Stream stream;
    private final HttpHeaders headers;
    private final Http2Outbox outbox;
    private final String method;
    private final String target;
    private final boolean continues;

    /** Bytes that have arrived and are not yet given back to the client's window. */
    private int owed;

    Http2Exchange(
            ClientSocket socket,
            Http2Connection connection,
            Http2Stream stream,
            Http2Headers headers,
            boolean endOfStream) {
        super(socket);
        this.connection = connection;
        this.stream = stream;
        this.headers = NettyFields.ofRequest(headers);
        this.outbox = new Http2Outbox(connection.handler(), stream);
        this.method = Objects.toString(headers.method(), "");
        this.target = Objects.toString(headers.path(), "");
        this.continues = !endOfStream;
        if (endOfStream) {
            body().end(null);
        }
    }

    @Override
    public String method() {
        return method;
    }

    @Override
    public String target() {
        return target;
    }

    @Override
    public Protocol protocol() {
        return Protocol.HTTP_2;
    }

    @Override
    public boolean streamContinues() {
        return continues;
    }

    @Override
    public HttpHeaders headers() {
        return headers;
    }

    void readData(ByteBuf data, boolean endOfStream) {
        owed += data.readableBytes();
        body().addCopy(data);
        if (endOfStream) {
            body().end(null);
        }
        advance();
        pause(body().isPaused());
    }

    void readTrailers(Http2Headers trailers, boolean endOfStream) throws Http2Exception {
        if (!endOfStream) {
            throw Http2Exception.streamError(stream.id(), Http2Error.PROTOCOL_ERROR, "Trailers must end the stream");
        }
        body().end(NettyFields.viewOf(trailers));
    }

    /** A stream is paused by sending no WINDOW_UPDATE. */
    @Override
    public void pause(boolean paused) {
        if (!paused) {
            int bytes = owed;
            owed = 0;
            connection.handler().giveBack(stream, bytes);
        }
    }

    @Override
    public Outbox outbox() {
        return outbox;
    }

    @Override
    boolean isReusable() {
        return true;
    }

    @Override
    public boolean expectsContinue() {
        return headers.contains(HttpHeaderNames.EXPECT, HttpHeaderValues.CONTINUE, true);
    }

    @Override
    void writeContinue() {
        outbox.beginResponse(HttpResponseStatus.CONTINUE.code(), _ -> {});
        outbox.flush();
    }

    @Override
    void writeHead(ClientResponse answer) {
        outbox.beginResponse(answer.status(), answer.fields());
        if (answer.closes()) {
            connection.goAway();
        }
    }

    @Override
    public Inbox upgrade() {
        throw new IllegalStateException("HTTP/2 has no 101");
    }

    @Override
    public void endOutput() {
        throw new IllegalStateException("HTTP/2 has no tunnels");
    }

    /** Tells a client that is still sending to stop, and to keep the response (RFC 9113 8.1). */
    @Override
    public void finish() {
        release();
        if (!body().hasEnded()) {
            connection.handler().reset(stream, Http2Error.NO_ERROR);
        }
    }

    @Override
    public void abort() {
        // The reset drops what Netty has not yet written.
        socket().channel.flush();
        release();
        connection.handler().reset(stream, Http2Error.INTERNAL_ERROR);
    }

    private void release() {
        body().discard();
        outbox.release();
    }
}
