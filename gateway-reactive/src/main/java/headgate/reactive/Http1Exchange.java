package headgate.reactive;

import headgate.core.http.FieldSink;
import headgate.core.http.Protocol;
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
    public void forEach(FieldSink sink) {
        NettyFields.copy(head.headers(), sink);
    }

    @Override
    public void pause(boolean paused) {
        connection.pause(paused);
    }

    @Override
    Outbox outbox() {
        return connection.outbox();
    }

    @Override
    boolean mayKeepAlive() {
        return HttpUtil.isKeepAlive(head) && body().hasEnded();
    }

    @Override
    boolean expectsContinue() {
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
    void writeHead(Answer answer) {
        boolean unframed = answer.length() == Answer.UNKNOWN_LENGTH && !answer.isTunnel();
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
    Inbox upgrade() {
        return connection.upgrade();
    }

    @Override
    void finish() {
        connection.finish(this, closes);
    }

    @Override
    void abort() {
        socket().cut();
    }
}
