package headgate.loom;

import headgate.core.call.Failure;
import headgate.core.call.ProxyCall;
import headgate.core.call.Step;
import headgate.core.http.Framing;
import java.nio.ByteBuffer;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One try at one server: the request out, and the response back. */
final class Attempt {
    private final ProxyCall call;
    private final Exchange client;
    private final Download download;
    private final Step.Forward forward;
    private final ServerConnection server;
    private final Incoming in;

    private @Nullable Upload upload;
    private long sentAt;
    private boolean holding;

    private @Nullable ResponseHead head;
    private boolean stalling;
    private long stallDeadline;
    private boolean released;

    Attempt(ProxyCall call, Exchange client, Download download, Step.Forward forward, ServerConnection server) {
        this.call = call;
        this.client = client;
        this.download = download;
        this.forward = forward;
        this.server = server;
        this.in = new Incoming(server.link.inlet, this::awaitServer, Failure.SERVER_CLOSED);
    }

    Step forward(@Nullable RequestBody body) throws Cut {
        Outlet out = server.link.outlet;
        call.connected(server.reused());
        out.add(client.method()).add(" ").add(forward.target()).add(" HTTP/1.1\r\n");
        forward.writeFields(out::addField);
        out.add("\r\n");

        ByteBuffer held = body == null ? null : body.held();
        if (body == null || held != null) {
            if (held != null) {
                out.add(held);
            }
            call.requestSent();
            sentAt = System.nanoTime();
            out.flush();
        } else {
            if (forward.expectsContinue()) {
                body.invite();
            }
            upload = new Upload(call, body, forward, out);
            upload.start();
        }
        head = ResponseHead.read(in);
        return call.responded(head.status(), head.protocol(), head.fields());
    }

    Step relay(Step.Relay relay) throws Cut {
        ResponseHead response = Objects.requireNonNull(head);
        client.addHead(response.status(), response.phrase(), relay::writeFields, relay.framing(), relay.closesClient());
        Body body = switch (relay.framing()) {
            case NONE -> new Body.Sized(in, 0);
            case LENGTH -> new Body.Sized(in, relay.length());
            case CHUNKED -> new Body.Chunked(in, Failure.BAD_RESPONSE);
            case UNTIL_CLOSE -> new Body.Unsized(in, Body.NO_TRAILERS);
        };
        ByteBuffer piece = body.next();
        while (!body.ended()) {
            download.add(Objects.requireNonNull(piece));
            if (client.outlet().full()) {
                download.flush();
            }
            stalling = false;
            piece = body.next();
        }
        // The server is let go before the last bytes are sent, so that the client's next request finds it free.
        release(relay.keepsServer());
        call.serverFinished();
        if (piece != null) {
            download.add(piece);
        }
        download.end(body.trailers());
        return call.finished();
    }

    Step tunnel(Step.Tunnel tunnel) throws Cut {
        ResponseHead response = Objects.requireNonNull(head);
        client.addHead(response.status(), response.phrase(), tunnel::writeFields, Framing.NONE, true);
        new Tunnel(client, download, server.link, forward.stallTimeoutNanos()).run();
        released = true;
        server.link.linger();
        return call.finished();
    }

    /** Cuts the server off, unless it has been let go. */
    void close() {
        release(false);
    }

    private void release(boolean keep) {
        if (released) {
            return;
        }
        released = true;
        if (upload != null) {
            upload.stop();
        }
        in.release();
        if (keep && (upload == null || upload.whole())) {
            server.release();
        } else {
            server.close();
        }
    }

    private void awaitServer() throws Cut {
        if (head == null) {
            awaitHead();
        } else {
            awaitBody();
        }
    }

    private void awaitHead() throws Cut {
        boolean sent = upload == null || upload.over();
        if (upload != null) {
            upload.throwFailure();
        }
        if (client.gone() && !holding) {
            holding = true;
            if (call.clientLeft()) {
                throw new Cut(Failure.CLIENT_GONE);
            }
        }
        if (sent) {
            server.await((upload == null ? sentAt : upload.overAt()) + forward.responseTimeoutNanos());
        } else {
            // The upload has timeouts of its own, and wakes this thread when it ends.
            server.link.inlet.await(Long.MAX_VALUE);
        }
    }

    private void awaitBody() throws Cut {
        download.flush();
        boolean sent = upload == null || upload.over();
        if (upload != null) {
            upload.throwFailure();
        }
        if (client.gone()) {
            throw new Cut(Failure.CLIENT_GONE);
        }
        if (!sent) {
            // A server may be silent for as long as it is still being sent the request.
            server.link.inlet.await(Long.MAX_VALUE);
            return;
        }
        if (!stalling) {
            stalling = true;
            stallDeadline = System.nanoTime() + forward.stallTimeoutNanos();
        }
        server.await(stallDeadline);
    }
}
