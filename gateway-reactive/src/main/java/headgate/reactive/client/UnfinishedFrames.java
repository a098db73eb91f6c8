package headgate.reactive.client;

import headgate.core.http.Reason;
import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.handler.codec.http2.Http2CodecUtil;
import io.netty.handler.codec.http2.Http2Flags;
import io.netty.handler.codec.http2.Http2FrameTypes;
import java.nio.ByteBuffer;

/**
 * Charges the memory budget for what Netty keeps of a client's HTTP/2 input: a frame that has not all come, and a head
 * that awaits its CONTINUATION. Netty does not tell, so this follows the frames' headers.
 */
final class UnfinishedFrames extends ChannelInboundHandlerAdapter {
    private static final int PREFACE = 24;
    private static final int LENGTH_BYTES = 3;

    private final ClientSocket socket;
    private final byte[] header = new byte[Http2CodecUtil.FRAME_HEADER_LENGTH];
    private int headerBytes;
    private int payloadLeft = PREFACE;
    private boolean headGoesOn;
    private long kept;

    UnfinishedFrames(ClientSocket socket) {
        this.socket = socket;
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object message) {
        ByteBuf bytes = (ByteBuf) message;
        for (int at = bytes.readerIndex(); at < bytes.writerIndex(); ) {
            if (payloadLeft > 0) {
                int part = Math.min(payloadLeft, bytes.writerIndex() - at);
                at += part;
                payloadLeft -= part;
                kept += part;
            } else {
                readHeader(bytes.getByte(at++));
            }
            if (payloadLeft == 0 && headerBytes == 0 && !headGoesOn) {
                kept = 0;
            }
        }
        context.fireChannelRead(bytes);
        // A body's frames are often cut by the network, and are no reason to end the requests that are open.
        if (!socket.connection.holdsInput(kept) && header[LENGTH_BYTES] != Http2FrameTypes.DATA) {
            socket.refused(Reason.MEMORY_EXHAUSTED);
            socket.cut();
        }
    }

    private void readHeader(byte next) {
        header[headerBytes++] = next;
        if (headerBytes == header.length) {
            headerBytes = 0;
            payloadLeft = ByteBuffer.wrap(header).getInt() >>> Byte.SIZE;
            byte type = header[LENGTH_BYTES];
            headGoesOn = (type == Http2FrameTypes.HEADERS || type == Http2FrameTypes.CONTINUATION)
                    && (header[LENGTH_BYTES + 1] & Http2Flags.END_HEADERS) == 0;
        }
    }
}
