package headgate.reactive.server;

import headgate.core.call.Failure;
import headgate.core.call.Step;
import headgate.core.http.Fields;
import headgate.core.http.Protocol;
import headgate.core.http.Syntax;
import headgate.core.upstream.StreamLease;
import headgate.reactive.io.Faults;
import headgate.reactive.io.Http2Handler;
import headgate.reactive.io.Http2Outbox;
import headgate.reactive.io.NettyFields;
import io.netty.buffer.ByteBuf;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http2.Http2Error;
import io.netty.handler.codec.http2.Http2Headers;
import io.netty.handler.codec.http2.Http2Stream;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** One request on a stream of a shared {@link Http2Socket}. */
final class Http2Codec implements ServerCodec {
    private final StreamLease<Http2Socket> lease;
    private @Nullable Listener listener;
    private @Nullable Open open;
    private boolean answersHead;
    private boolean hasHead;
    private boolean awaitsData;
    private boolean over;
    private boolean paused;

    /** Bytes that have arrived and are not yet given back to the server's window. */
    private int owed;

    private record Open(Http2Handler handler, Http2Stream stream, Http2Outbox outbox) {}

    Http2Codec(StreamLease<Http2Socket> lease, Listener listener) {
        this.lease = lease;
        this.listener = listener;
    }

    @Override
    public void connect(Step.Forward forward) {
        CompletableFuture<?> _ = lease.ready()
                .handle((socket, cause) -> {
                    leased(forward, socket, cause);
                    return true;
                })
                .exceptionally(bug -> {
                    Faults.report("An HTTP/2 stream could not be started", bug);
                    return false;
                });
    }

    private void leased(Step.Forward forward, @Nullable Http2Socket socket, @Nullable Throwable cause) {
        Listener waiting = listener;
        if (waiting == null) {
            return;
        }
        Http2Stream stream = socket == null ? null : socket.open(this);
        if (socket == null || stream == null) {
            waiting.broke(cause == null ? Failure.NOT_PROCESSED : forward.connectFailure(cause));
            waiting.readComplete();
        } else {
            open = new Open(socket.handler(), stream, new Http2Outbox(socket.handler(), stream));
            waiting.connected(lease.reused());
        }
    }

    @Override
    public void writeHead(String method, Step.Forward forward) {
        answersHead = method.equals("HEAD");
        outbox().beginRequest(method, forward);
    }

    @Override
    public Http2Outbox outbox() {
        return Objects.requireNonNull(open).outbox;
    }

    void readHeaders(Http2Headers headers, boolean endOfStream) {
        if (listener == null || over) {
            return;
        }
        Fields fields = NettyFields.viewOf(headers);
        if (hasHead) {
            if (endOfStream) {
                end(fields);
            } else {
                broke(Failure.BAD_RESPONSE);
            }
            return;
        }
        long status = Syntax.contentLength(Objects.toString(headers.status(), ""));
        if (status < 100 || status > 999 || status == 101 || (status < 200 && endOfStream)) {
            broke(Failure.BAD_RESPONSE);
        } else if (status >= 200) {
            hasHead = true;
            boolean bodiless = answersHead || status == 204 || status == 304;
            awaitsData = !bodiless && headers.getLong(HttpHeaderNames.CONTENT_LENGTH, 0) > 0;
            String phrase = HttpResponseStatus.valueOf((int) status).reasonPhrase();
            listener.head(new ResponseHead((int) status, phrase, Protocol.HTTP_2, fields, endOfStream));
            if (endOfStream) {
                end(null);
            }
        }
    }

    void readData(ByteBuf data, boolean endOfStream) {
        owed += data.readableBytes();
        if (!hasHead) {
            broke(Failure.BAD_RESPONSE);
        } else if (listener != null && !over) {
            awaitsData &= !data.isReadable();
            listener.copyData(data);
            if (endOfStream) {
                end(null);
            }
        }
    }

    /** Netty holds a body to its Content-Length, unless it is empty, which it takes for an answer to HEAD. */
    private void end(@Nullable Fields trailers) {
        if (awaitsData) {
            broke(Failure.BAD_RESPONSE);
        } else if (listener != null) {
            over = true;
            listener.end(trailers);
        }
    }

    /** Only the first cause counts, and none after the response's end. */
    void broke(Failure failure) {
        if (listener != null && !over) {
            over = true;
            listener.broke(failure);
        }
    }

    /** Lets the call act on what has been read. */
    void tell() {
        if (Objects.requireNonNull(open).stream.state() == Http2Stream.State.CLOSED) {
            lease.close();
        }
        if (listener != null) {
            listener.readComplete();
            pause(paused);
        }
    }

    /** A stream is paused by sending no WINDOW_UPDATE. */
    @Override
    public void pause(boolean nowPaused) {
        paused = nowPaused;
        if (!paused && open != null) {
            int bytes = owed;
            owed = 0;
            open.handler.giveBack(open.stream, bytes);
        }
    }

    @Override
    public void endOutput() {
        throw new IllegalStateException("HTTP/2 has no tunnels");
    }

    @Override
    public void recycle() {
        close();
    }

    /** The lease of an open stream ends when Netty has closed it, so that the server's bound on streams holds. */
    @Override
    public void close() {
        listener = null;
        if (open == null) {
            lease.close();
        } else {
            open.outbox.release();
            open.handler.reset(open.stream, Http2Error.CANCEL);
        }
    }
}
