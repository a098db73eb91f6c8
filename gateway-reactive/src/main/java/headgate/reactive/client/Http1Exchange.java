package headgate.reactive.client;

import headgate.core.http.Protocol;
import headgate.reactive.io.HeadText;
import headgate.reactive.io.Inbox;
import headgate.reactive.io.Outbox;
import headgate.reactive.io.Transport;
import io.netty.channel.ChannelFuture;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpUtil;

/** A request and its response on an HTTP/1 connection. */
final class Http1Exchange extends ClientExchange {
    private final Http1Connection connection;
    private final HttpRequest head;
    private final Protocol protocol;
    private boolean closes;

    Http1Exchange(ClientSocket socket, Http1Connection connection, HttpRequest head, Protocol protocol) {
        super(socket);
        this.connection = connection;
        this.head = head;
        this.protocol = protocol;
    }

    @Override
    public String method() {
        return head.method().name();
    }

    @Override
    public String target() {
        return head.uri();
    }

    @Override
    public Protocol protocol() {
        return protocol;
    }

    @Override
    public boolean streamContinues() {
        return false;
    }

    @Override
    public HttpHeaders headers() {
        return head.headers();
    }

    @Override
    public void pause(boolean paused) {
        connection.pause(paused);
    }

    @Override
    public Outbox outbox() {
        return connection.outbox();
    }

    @Override
    boolean isReusable() {
        return HttpUtil.isKeepAlive(head) && body().hasEnded();
    }

    @Override
    public boolean expectsContinue() {
        return HttpUtil.is100ContinueExpected(head);
    }

    @Override
    void writeContinue() {
        if (protocol == Protocol.HTTP_1_1) {
            connection.outbox().begin(loop().headText.statusLine(100, "Continue"), false, 0);
            connection.outbox().flush();
        }
    }

    @Override
    void writeHead(ClientResponse answer) {
        boolean unframed = answer.length() == ClientResponse.UNKNOWN_LENGTH && !answer.isTunnel();
        boolean chunked = unframed && protocol == Protocol.HTTP_1_1;
        closes = answer.closes() || (unframed && !chunked);
        HeadText text = loop().headText.statusLine(answer.status(), answer.phrase());
        answer.fields().forEach(text);
        if (chunked) {
            text.add("Transfer-Encoding", "chunked");
        } else if (protocol == Protocol.HTTP_1_0 && !closes) {
            text.add("Connection", "keep-alive");
        }
        connection.outbox().begin(text, chunked, answer.length());
    }

    @Override
    public Inbox upgrade() {
        return connection.upgrade();
    }

    @Override
    public void endOutput() {
        ChannelFuture _ = Transport.endOutput(socket().channel);
    }

    @Override
    public void finish() {
        connection.finish(this, closes);
    }

    @Override
    public void abort() {
        // The client gets what came before the cut.
        socket().channel.flush();
        socket().cut();
    }
}
