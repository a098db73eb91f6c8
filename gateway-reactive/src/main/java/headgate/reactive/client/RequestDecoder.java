package headgate.reactive.client;

import headgate.reactive.io.FieldNames;
import headgate.reactive.io.Inbox;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelHandlerContext;
import io.netty.handler.codec.http.HttpDecoderConfig;
import io.netty.handler.codec.http.HttpRequestDecoder;
import io.netty.handler.codec.http.LastHttpContent;
import io.netty.util.AsciiString;
import io.netty.util.ByteProcessor;
import java.util.List;

/**
 * Netty's request parser, held at the end of each request until its response is out. Pipelined requests wait as
 * bytes, and so does whatever follows a request for a tunnel. It reports a complete read after every read.
 */
final class RequestDecoder extends HttpRequestDecoder {
    /** A held connection is still read, to notice the client leaving, until this much is waiting. */
    private static final int MAX_WAITING = 16 * 1024;

    /** Up to this size, what the parser keeps of earlier heads is part of a connection's fixed cost. */
    private static final int SMALL_HEAD = 2048;

    private enum Input {
        HTTP,
        HELD,
        RAW,
        DISCARDED
    }

    private final FieldNames names;
    private Input input = Input.HTTP;
    private boolean begun;
    private boolean inHead = true;
    private int headBytes;
    private int largestHead;
    /** Read since the body's last piece, as a chunk's line or trailers. */
    private int framingBytes;

    RequestDecoder(int maxHead, FieldNames names) {
        super(new HttpDecoderConfig()
                .setMaxInitialLineLength(maxHead)
                .setMaxHeaderSize(maxHead)
                .setValidateHeaders(false) // The core checks every field.
                .setMaxChunkSize(Inbox.MAX_PIECE));
        this.names = names;
    }

    @Override
    protected AsciiString splitHeaderName(byte[] line, int start, int length) {
        return names.of(line, start, length);
    }

    /** True if any of the next request has arrived. */
    boolean hasBegun() {
        return begun;
    }

    /** The parser's line buffer, which never shrinks. */
    long lineBufferBytes() {
        return largestHead > SMALL_HEAD ? largestHead : 0;
    }

    /** What is kept of an unfinished head. */
    long keptOfHead() {
        return begun ? 2L * headBytes + actualReadableBytes() : 0;
    }

    /** While a request is served: what is kept of its trailers, or of the input behind it. */
    long keptBeyondHead() {
        long kept = 2L * framingBytes + actualReadableBytes();
        return kept > SMALL_HEAD ? kept : 0;
    }

    boolean isFull() {
        return input == Input.HELD && actualReadableBytes() > MAX_WAITING;
    }

    void parseNext(ClientSocket socket) {
        resume(Input.HTTP, socket);
    }

    /** Passes bytes on as they are. */
    void stopParsing(ClientSocket socket) {
        resume(Input.RAW, socket);
    }

    void discardInput() {
        input = Input.DISCARDED;
    }

    private void resume(Input next, ClientSocket socket) {
        input = next;
        framingBytes = 0;
        if (actualReadableBytes() == 0) {
            socket.channel.config().setAutoRead(true);
            return;
        }
        // Later, so that a long pipeline neither deepens the stack nor keeps the loop from other clients.
        input = Input.HELD;
        socket.loop.later(() -> {
            ChannelHandlerContext context = socket.channel.pipeline().context(this);
            if (input == Input.HELD && context != null && socket.channel.isActive()) {
                input = next;
                socket.channel.config().setAutoRead(true);
                try {
                    channelRead(context, Unpooled.EMPTY_BUFFER);
                } catch (Exception e) {
                    context.fireExceptionCaught(e);
                }
            }
        });
    }

    @Override
    protected void decode(ChannelHandlerContext context, ByteBuf in, List<Object> out) throws Exception {
        switch (input) {
            case HTTP -> {
                // Some clients end a body with a spare empty line, which is not the start of a request.
                begun = begun || in.forEachByte(ByteProcessor.FIND_NON_CRLF) >= 0;
                int before = in.readerIndex();
                super.decode(context, in, out);
                if (inHead) {
                    headBytes += begun ? in.readerIndex() - before : 0;
                    largestHead = Math.max(largestHead, headBytes);
                    inHead = out.isEmpty();
                } else if (out.isEmpty()
                        || (out.getLast() instanceof LastHttpContent last
                                && !last.trailingHeaders().isEmpty())) {
                    framingBytes += in.readerIndex() - before;
                    largestHead = Math.max(largestHead, framingBytes);
                } else {
                    framingBytes = 0;
                }
                if (!out.isEmpty() && out.getLast() instanceof LastHttpContent) {
                    input = Input.HELD;
                    begun = false;
                    inHead = true;
                    headBytes = 0;
                }
            }
            case HELD -> {}
            case RAW -> out.add(in.readRetainedSlice(in.readableBytes()));
            case DISCARDED -> in.skipBytes(in.readableBytes());
        }
    }

    /** A client that has closed has left, so nothing that it sent is worth parsing. */
    @Override
    protected void decodeLast(ChannelHandlerContext context, ByteBuf in, List<Object> out) {
        if (input == Input.RAW && in.isReadable()) {
            out.add(in.readRetainedSlice(in.readableBytes()));
        }
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object bytes) throws Exception {
        super.channelRead(context, bytes);
        context.fireChannelReadComplete();
    }

    /** At the end of input, the inherited method would drop the bytes that wait for a tunnel. */
    @Override
    public void userEventTriggered(ChannelHandlerContext context, Object event) {
        context.fireUserEventTriggered(event);
    }

    /** The inherited method would read on while the connection is paused. */
    @Override
    public void channelReadComplete(ChannelHandlerContext context) {
        discardSomeReadBytes();
    }
}
