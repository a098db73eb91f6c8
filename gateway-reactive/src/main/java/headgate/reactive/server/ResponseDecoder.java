package headgate.reactive.server;

import headgate.core.http.WireLimits;
import headgate.reactive.io.FieldNames;
import headgate.reactive.io.Inbox;
import headgate.reactive.io.Transport;
import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelHandlerContext;
import io.netty.handler.codec.http.HttpDecoderConfig;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpMessage;
import io.netty.handler.codec.http.HttpResponse;
import io.netty.handler.codec.http.HttpResponseDecoder;
import io.netty.util.AsciiString;
import java.util.List;

/**
 * Netty's response parser, told each request's method, and when no response is expected. It reports a complete read
 * after every read.
 */
final class ResponseDecoder extends HttpResponseDecoder {
    private static final HttpDecoderConfig CONFIG = new HttpDecoderConfig()
            .setMaxInitialLineLength(WireLimits.MAX_RESPONSE_HEAD)
            .setMaxHeaderSize(WireLimits.MAX_RESPONSE_HEAD)
            .setMaxChunkSize(Inbox.MAX_PIECE)
            .setValidateHeaders(false) // The core checks every field.
            .setAllowDuplicateContentLengths(true)
            .setUseRfc9112TransferEncoding(false)
            // RFC 9112 2.2 allows a bare line feed in a head, and the head is written anew.
            .setStrictLineParsing(false);

    private enum Input {
        UNASKED,
        HTTP,
        RAW
    }

    private final FieldNames names;
    private Input input = Input.UNASKED;
    private boolean answersHead;
    private boolean begun;

    ResponseDecoder(FieldNames names) {
        super(CONFIG);
        this.names = names;
    }

    void expect(boolean answersHead) {
        this.answersHead = answersHead;
        input = Input.HTTP;
        begun = false;
    }

    /** True if any byte has arrived since {@link #expect}. */
    boolean hasBegun() {
        return begun;
    }

    /** Any byte from now on ends the connection. */
    void expectNothing() {
        input = Input.UNASKED;
    }

    /** Passes bytes on as they are, starting with those behind the last head. */
    void stopParsing() {
        input = Input.RAW;
    }

    @Override
    protected boolean isContentAlwaysEmpty(HttpMessage message) {
        return answersHead || ((HttpResponse) message).status().code() < 200 || super.isContentAlwaysEmpty(message);
    }

    /**
     * Transfer-Encoding overrides Content-Length. The core must still see both fields, since it does not trust such a
     * connection again.
     */
    @Override
    protected void handleTransferEncodingChunkedWithContentLength(HttpMessage message) {
        String length = message.headers().get(HttpHeaderNames.CONTENT_LENGTH);
        super.handleTransferEncodingChunkedWithContentLength(message);
        message.headers().set(HttpHeaderNames.CONTENT_LENGTH, length);
    }

    /**
     * Netty 4.2 ends a response's field name at a blank and drops the rest, so "Content-Length of: 2" would count. Only
     * blanks may be dropped (RFC 9112 5.1).
     */
    @Override
    protected AsciiString splitHeaderName(byte[] line, int start, int length) {
        int next = start + length;
        while (next < line.length - 1 && (line[next] == ' ' || line[next] == '\t')) {
            next++;
        }
        if (line[next] != ':') {
            throw new IllegalArgumentException("A field's name is not followed by its colon");
        }
        return names.of(line, start, length);
    }

    @Override
    protected void decode(ChannelHandlerContext context, ByteBuf in, List<Object> out) throws Exception {
        begun = true;
        switch (input) {
            case HTTP -> super.decode(context, in, out);
            case RAW -> out.add(in.readRetainedSlice(in.readableBytes()));
            case UNASKED -> {
                in.skipBytes(in.readableBytes());
                Transport.cut(context.channel());
            }
        }
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object bytes) throws Exception {
        super.channelRead(context, bytes);
        context.fireChannelReadComplete();
    }

    /** The inherited method would read on while the connection is paused. */
    @Override
    public void channelReadComplete(ChannelHandlerContext context) {
        discardSomeReadBytes();
    }
}
