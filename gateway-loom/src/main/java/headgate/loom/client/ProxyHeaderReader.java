package headgate.loom.client;

import headgate.core.http.ProxyHeader;
import headgate.loom.io.Loop;
import java.io.IOException;
import java.nio.ByteBuffer;
import org.xnio.IoUtils;
import org.xnio.StreamConnection;

/** Reads the PROXY protocol's header on the I/O thread. It takes no byte more, so TLS can have the socket after it. */
final class ProxyHeaderReader implements Loop.Member {
    private final StreamConnection socket;
    private final Loop loop;
    private final ProxyHeader header;
    private final long deadline;
    private final Runnable serve;

    ProxyHeaderReader(StreamConnection socket, Loop loop, ProxyHeader header, long deadline, Runnable serve) {
        this.socket = socket;
        this.loop = loop;
        this.header = header;
        this.deadline = deadline;
        this.serve = serve;
    }

    void start() {
        loop.add(this);
        socket.getSourceChannel().getReadSetter().set(_ -> read());
        socket.getSourceChannel().resumeReads();
    }

    private void read() {
        ProxyHeader.Progress progress = ProxyHeader.Progress.UNFINISHED;
        try {
            while (progress == ProxyHeader.Progress.UNFINISHED) {
                ByteBuffer bytes = ByteBuffer.allocate(header.wanted());
                int count = socket.getSourceChannel().read(bytes);
                if (count == 0) {
                    return;
                }
                progress = count < 0 ? ProxyHeader.Progress.MALFORMED : header.read(bytes.flip());
            }
        } catch (IOException e) {
            progress = ProxyHeader.Progress.MALFORMED;
        }
        if (progress == ProxyHeader.Progress.DONE) {
            stop();
            serve.run();
        } else {
            closed();
        }
    }

    @Override
    public void sweep(long now) {
        if (now - deadline >= 0) {
            closed();
        }
    }

    /** Off the I/O thread, for the reason that {@link headgate.loom.io.Link} gives. */
    @Override
    public void closed() {
        stop();
        Loop.spawn(() -> IoUtils.safeClose(socket));
    }

    private void stop() {
        loop.remove(this);
        socket.getSourceChannel().suspendReads();
    }
}
