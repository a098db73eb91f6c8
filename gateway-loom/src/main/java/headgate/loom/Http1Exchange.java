package headgate.loom;

import headgate.core.call.ClientConnection;
import headgate.core.call.Failure;
import headgate.core.http.FieldSink;
import headgate.core.http.Fields;
import headgate.core.http.Framing;
import headgate.core.http.Protocol;
import java.nio.ByteBuffer;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** One request on an HTTP/1 connection. */
final class Http1Exchange implements Exchange {
    private final Http1Connection connection;
    private final Link link;
    private final HeadParser.Head head;

    private volatile @Nullable Thread watcher;
    private boolean chunked;
    private boolean endsByClosing;
    private boolean closes;

    Http1Exchange(Http1Connection connection, HeadParser.Head head) {
        this.connection = connection;
        this.link = connection.link;
        this.head = head;
    }

    @Override
    public String method() {
        return head.method();
    }

    @Override
    public String target() {
        return head.target();
    }

    @Override
    public Protocol protocol() {
        return head.protocol();
    }

    @Override
    public boolean streamContinues() {
        return false;
    }

    @Override
    public void forEach(FieldSink sink) {
        head.fields().forEach(sink);
    }

    @Override
    public ClientConnection connection() {
        return connection.client;
    }

    @Override
    public Loop loop() {
        return link.loop;
    }

    @Override
    public Inlet inlet() {
        return link.inlet;
    }

    @Override
    public Outlet outlet() {
        return link.outlet;
    }

    @Override
    public boolean gone() {
        return link.inlet.ended();
    }

    @Override
    public void wakeWhenGone(Thread thread) {
        watcher = thread;
    }

    void noticeIfGone() {
        if (gone()) {
            LockSupport.unpark(watcher);
        }
    }

    @Override
    public Body unsizedBody(Incoming in) {
        return new Body.Chunked(in, Failure.BAD_REQUEST);
    }

    @Override
    public void sendContinue() {
        link.outlet.add("HTTP/1.1 100 Continue\r\n\r\n").flush();
    }

    @Override
    public void addHead(int status, String phrase, Fields fields, Framing framing, boolean closes) {
        boolean unsized = framing == Framing.CHUNKED || framing == Framing.UNTIL_CLOSE;
        boolean old = protocol() == Protocol.HTTP_1_0;
        this.chunked = unsized && !old;
        this.endsByClosing = unsized && old;
        this.closes = closes || endsByClosing;

        Outlet out = link.outlet;
        out.add("HTTP/1.1 ").add(Integer.toString(status)).add(" ").add(phrase).add("\r\n");
        fields.forEach(out::addField);
        if (chunked) {
            out.addField("Transfer-Encoding", "chunked");
        } else if (old && !this.closes) {
            out.addField("Connection", "keep-alive");
        }
        out.add("\r\n");
    }

    @Override
    public void addBody(ByteBuffer piece) {
        if (chunked) {
            link.outlet.addChunk(piece);
        } else {
            link.outlet.add(piece);
        }
    }

    @Override
    public void endResponse(Fields trailers) {
        if (chunked) {
            link.outlet.addLastChunk(trailers);
        }
        link.outlet.flush();
    }

    @Override
    public void finish() {
        if (closes) {
            link.linger();
        } else {
            connection.awaitNext();
        }
    }

    @Override
    public void abort() {
        boolean stuck = !link.outlet.drained();
        link.outlet.flush();
        if (endsByClosing || stuck) {
            link.reset();
        } else {
            link.close();
        }
    }
}
