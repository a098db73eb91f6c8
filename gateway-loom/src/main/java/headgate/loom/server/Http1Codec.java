package headgate.loom.server;

import headgate.core.call.Failure;
import headgate.core.call.Step;
import headgate.core.http.Fields;
import headgate.core.http.Framing;
import headgate.core.http.ServerResponse;
import headgate.core.http.Trailers;
import headgate.core.http.WireLimits;
import headgate.core.upstream.Endpoint;
import headgate.core.upstream.IdleConnections;
import headgate.loom.io.Alarm;
import headgate.loom.io.BodyReader;
import headgate.loom.io.HeadReader;
import headgate.loom.io.Link;
import headgate.loom.io.Loop;
import headgate.loom.io.Outlet;
import headgate.loom.io.TransferException;
import java.nio.ByteBuffer;
import java.util.Objects;
import org.apache.hc.core5.http.ParseException;
import org.jspecify.annotations.Nullable;

/** An HTTP/1.1 connection to a server, which one call at a time leases. */
final class Http1Codec implements ServerCodec, Loop.Member {
    private final Link link;
    private final Endpoint endpoint;
    private final IdleConnections<Http1Codec> pool;
    private volatile @Nullable Alarm alarm;
    private volatile boolean sendsBody;
    private boolean reused;
    private boolean chunked;
    private @Nullable HeadReader head;
    private int headBudget;
    private @Nullable BodyReader body;

    Http1Codec(Link link, Endpoint endpoint, IdleConnections<Http1Codec> pool) {
        this.link = link;
        this.endpoint = endpoint;
        this.pool = pool;
    }

    /** Gives it to a call. Returns false if the server has closed it, or sent something unasked. */
    boolean lease(Alarm callsAlarm) {
        alarm = callsAlarm;
        if (!reused) {
            link.ownedBy(this);
            link.inlet.listen(this::arrived);
            link.outlet.listen(() -> Alarm.ringIfAny(sendsBody ? alarm : null));
        }
        return link.inlet.quiet();
    }

    @Override
    public boolean reused() {
        return reused;
    }

    @Override
    public void writeHead(String method, Step.Forward forward) {
        chunked = forward.framing() == Framing.CHUNKED;
        sendsBody = forward.framing() != Framing.NONE;
        headBudget = WireLimits.MAX_RESPONSE_HEAD;
        Outlet out = link.outlet;
        out.add(method).add(" ").add(forward.target()).add(" HTTP/1.1\r\n");
        forward.writeFields(out::addField);
        out.add("\r\n");
    }

    @Override
    public boolean hasRoom() {
        return link.outlet.flushIfFull();
    }

    @Override
    public void write(ByteBuffer piece) {
        if (chunked) {
            link.outlet
                    .add(Integer.toHexString(piece.remaining()))
                    .add("\r\n")
                    .add(piece)
                    .add("\r\n");
        } else {
            link.outlet.add(piece);
        }
    }

    @Override
    public void endRequest(Fields trailers) {
        if (chunked) {
            link.outlet.add("0\r\n");
            Trailers.copy(trailers, link.outlet::addField);
            link.outlet.add("\r\n");
        }
    }

    @Override
    public boolean flush() {
        return (sendsBody ? link.outlet.flush() : link.outlet.flushWithRound()) || link.outlet.broken();
    }

    @Override
    public boolean blocked() {
        return link.outlet.blocked();
    }

    @Override
    public long sent() {
        return link.outlet.written();
    }

    /** Interim responses are dropped, and count towards the bound on the head's size. */
    @Override
    public @Nullable ResponseHead readHead() throws TransferException {
        try {
            while (!link.inlet.quiet()) {
                boolean ended = link.inlet.ended();
                HeadReader reader = head == null ? new HeadReader(HeadReader.Kind.RESPONSE) : head;
                head = reader;
                if (reader.read(link.inlet, headBudget)) {
                    head = null;
                    headBudget -= reader.size();
                    ResponseHead response = ResponseHead.parse(reader);
                    if (!response.isInterim()) {
                        return response;
                    }
                } else if (ended || reader.size() >= headBudget) {
                    boolean begun = reader.size() > 0 || headBudget < WireLimits.MAX_RESPONSE_HEAD;
                    throw new TransferException(begun ? Failure.BAD_RESPONSE : Failure.SERVER_CLOSED);
                }
            }
            return null;
        } catch (ParseException e) {
            throw new TransferException(Failure.BAD_RESPONSE);
        }
    }

    @Override
    public void expectBody(ServerResponse response) {
        body = new BodyReader(
                link.inlet, response.framing(), response.length(), Failure.BAD_RESPONSE, Failure.SERVER_CLOSED);
    }

    @Override
    public @Nullable ByteBuffer read() throws TransferException {
        return Objects.requireNonNull(body).takeBulk();
    }

    @Override
    public void used() {
        link.inlet.giveBack();
    }

    @Override
    public boolean ended() {
        return Objects.requireNonNull(body).ended();
    }

    @Override
    public Fields trailers() {
        return Objects.requireNonNull(body).trailers();
    }

    @Override
    public boolean poll() {
        boolean wasQuiet = link.inlet.quiet();
        link.inlet.refresh();
        return wasQuiet && !link.inlet.quiet();
    }

    @Override
    public Link tunnel() {
        return link;
    }

    @Override
    public void recycle() {
        reused = true;
        body = null;
        alarm = null;
        link.inlet.release();
        if (!link.outlet.drained() || !link.inlet.quiet() || !pool.offer(endpoint, this)) {
            close();
        }
    }

    @Override
    public void close() {
        if (link.outlet.drained()) {
            link.close();
        } else {
            // The end of the stream would wait behind bytes that the server is not reading.
            link.reset();
        }
    }

    @Override
    public void sweep(long now) {
        dropIfSpoilt();
    }

    private void arrived() {
        Alarm.ringIfAny(alarm);
        dropIfSpoilt();
    }

    /** A server sends nothing on an idle connection, so any byte or a close makes it unusable. */
    private void dropIfSpoilt() {
        if (alarm == null && !link.inlet.quiet() && pool.remove(endpoint, this)) {
            close();
        }
    }
}
