package headgate.reactive.io;

import headgate.core.call.Step;
import headgate.core.http.FieldSink;
import headgate.core.http.Fields;
import headgate.core.http.Trailers;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelHandlerContext;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http2.DefaultHttp2Headers;
import io.netty.handler.codec.http2.Http2CodecUtil;
import io.netty.handler.codec.http2.Http2ConnectionEncoder;
import io.netty.handler.codec.http2.Http2Headers;
import io.netty.handler.codec.http2.Http2Stream;
import io.netty.util.AsciiString;
import java.nio.channels.ClosedChannelException;
import org.jspecify.annotations.Nullable;

/** Writes a message on an HTTP/2 stream. The latest frame is held until the flush, so that it can end the stream. */
public final class Http2Outbox extends Outbox {
    private static final int FRAME_HEAD = Http2CodecUtil.FRAME_HEADER_LENGTH;

    private final FieldNames names;
    private final Http2ConnectionEncoder encoder;
    private final ChannelHandlerContext context;
    private final Http2Stream stream;
    private @Nullable Http2Headers heldHeaders;
    private @Nullable ByteBuf heldData;

    public Http2Outbox(Http2Handler handler, Http2Stream stream) {
        super(handler.loop, handler.context().channel());
        this.names = handler.loop.fieldNames;
        this.encoder = handler.encoder();
        this.context = handler.context();
        this.stream = stream;
    }

    public void beginResponse(int status, Fields fields) {
        heldHeaders = new DefaultHttp2Headers(false)
                .status(HttpResponseStatus.valueOf(status).codeAsText());
        fields.forEach(into(heldHeaders));
    }

    public void beginRequest(String method, Step.Forward forward) {
        heldHeaders = new DefaultHttp2Headers(false)
                .method(new AsciiString(method))
                .scheme(new AsciiString(forward.endpoint().scheme()))
                .authority(new AsciiString(forward.authority()))
                .path(new AsciiString(forward.target()));
        forward.writeFields(into(heldHeaders));
    }

    @Override
    public void write(ByteBuf piece) {
        writeHeld(false);
        heldData = piece;
    }

    @Override
    public void end(@Nullable Fields trailers) {
        if (trailers != null) {
            writeHeld(false);
            heldHeaders = new DefaultHttp2Headers(false);
            Trailers.copy(trailers, into(heldHeaders));
        } else if (heldHeaders == null && heldData == null) {
            heldData = Unpooled.EMPTY_BUFFER;
        }
        writeHeld(true);
    }

    @Override
    void writeHeld() {
        writeHeld(false);
    }

    /** Drops what has not been flushed. */
    public void release() {
        writtenBy(null);
        heldHeaders = null;
        if (heldData != null) {
            heldData.release();
            heldData = null;
        }
    }

    private void writeHeld(boolean last) {
        if (stream.state() == Http2Stream.State.CLOSED || stream.isResetSent()) {
            // Netty would take a write to a closed stream for an error of the whole connection.
            release();
            track(context.newFailedFuture(new ClosedChannelException()), FRAME_HEAD);
        } else if (heldHeaders != null) {
            Http2Headers headers = heldHeaders;
            heldHeaders = null;
            track(encoder.writeHeaders(context, stream.id(), headers, 0, last, context.newPromise()), FRAME_HEAD);
        } else if (heldData != null) {
            ByteBuf data = heldData;
            heldData = null;
            int size = FRAME_HEAD + data.readableBytes();
            track(encoder.writeData(context, stream.id(), data, 0, last, context.newPromise()), size);
        }
    }

    private FieldSink into(Http2Headers headers) {
        return (name, value) -> headers.add(names.lowerCase(name), new AsciiString(value));
    }
}
