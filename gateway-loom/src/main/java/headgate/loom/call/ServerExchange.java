package headgate.loom.call;

import headgate.core.body.BodyPipe;
import headgate.core.call.Failure;
import headgate.core.call.Leg;
import headgate.core.call.ProxyCall;
import headgate.core.call.Step;
import headgate.core.http.Fields;
import headgate.core.http.Framing;
import headgate.core.http.Protocol;
import headgate.loom.client.ClientExchange;
import headgate.loom.io.FieldList;
import headgate.loom.io.Link;
import headgate.loom.io.TransferException;
import headgate.loom.server.ResponseHead;
import headgate.loom.server.ServerCodec;
import java.nio.ByteBuffer;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One try at one server: the request out, and the response back. The upload moves on whenever the thread wakes. */
final class ServerExchange {
    private final CallDriver driver;
    private final ProxyCall call;
    private final ClientExchange client;
    private final Step.Forward forward;
    private final ServerCodec codec;
    private final Upload upload;
    private @Nullable ResponseHead head;
    private boolean holding;
    private boolean released;

    ServerExchange(CallDriver driver, Step.Forward forward, ServerCodec codec) {
        this.driver = driver;
        this.call = driver.call;
        this.client = driver.client;
        this.forward = forward;
        this.codec = codec;
        this.upload = new Upload(call, driver.alarm, driver.body, codec, forward.framing() != Framing.NONE);
    }

    Step forward() throws TransferException {
        call.connected(codec.reused());
        codec.writeHead(client.head().method(), forward);
        if (forward.expectsContinue()) {
            client.invite();
        }
        driver.body.rewind();
        return awaitHead();
    }

    Step awaitHead() throws TransferException {
        while (true) {
            upload.move();
            if (!holding && driver.clientHasLeft()) {
                holding = true;
                if (call.clientLeft()) {
                    throw new TransferException(Failure.CLIENT_GONE);
                }
            }
            head = codec.readHead();
            if (head != null) {
                return head.protocol() == Protocol.HTTP_2
                        ? call.respondedHttp2(head.status(), head.fields(), head.endsStream())
                        : call.responded(head.status(), head.protocol(), head.fields());
            }
            await();
        }
    }

    Step relay(Step.Relay relay) throws TransferException {
        ResponseHead response = Objects.requireNonNull(head);
        Download download = driver.download;
        Leg fromServer = call.deadlines().fromServer();
        BodyPipe pipe = relay.pipe();
        if (pipe != null) {
            download.passThrough(pipe, driver.alarm);
        }
        codec.expectBody(relay.response());
        client.startResponse(
                response.status(), response.phrase(), relay::writeFields, relay.framing(), relay.closesClient());
        while (!codec.ended()) {
            upload.move();
            boolean wanted = download.hasRoom();
            ByteBuffer piece = wanted ? read() : null;
            if (piece != null) {
                fromServer.waiting(false);
                call.downloaded(piece.remaining());
                try {
                    download.add(piece);
                } finally {
                    codec.used();
                }
                driver.alarm.shareCarrier();
            } else if (!codec.ended()) {
                download.flush();
                if (wanted || !download.hasRoom()) {
                    fromServer.waiting(wanted);
                    driver.requireClient();
                    await();
                }
            }
        }
        // The server is let go before the last bytes are sent, so that the client's next request finds it free.
        Fields trailers = codec.trailers();
        fromServer.waiting(false);
        release(relay.keepsServer());
        call.trailers(trailers);
        call.serverFinished();
        download.end(trailers, driver.alarm);
        return call.finished();
    }

    /** A client gets as much of a broken response as has come. */
    private @Nullable ByteBuffer read() throws TransferException {
        try {
            return codec.read();
        } catch (TransferException e) {
            driver.download.flush();
            throw e;
        }
    }

    Step tunnel(Step.Tunnel tunnel) throws TransferException {
        ResponseHead response = Objects.requireNonNull(head);
        client.startResponse(response.status(), response.phrase(), tunnel::writeFields, Framing.NONE, false);
        driver.download.end(FieldList.NONE, driver.alarm);
        for (upload.move(); !upload.isWhole(); upload.move()) {
            driver.requireClient();
            await();
        }
        Link server = codec.tunnel();
        new Tunnel(call, driver.alarm, client.client.link(), server).run();
        released = true;
        server.linger();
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
        if (keep && upload.isWhole()) {
            codec.recycle();
        } else {
            codec.close();
        }
    }

    private void await() throws TransferException {
        // It may be the I/O thread that is late, and not the server.
        if (call.deadlines().nanosLeft() > 0 || !codec.poll()) {
            driver.alarm.await();
        }
    }
}
