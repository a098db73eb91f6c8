package headgate.reactive.spring;

import headgate.reactive.client.ClientResponse;
import headgate.reactive.io.Inbox;
import io.netty.buffer.Unpooled;
import io.netty.handler.codec.http.DefaultHttpHeaders;
import java.util.Objects;
import org.reactivestreams.Publisher;
import org.springframework.core.io.buffer.DataBuffer;
import org.springframework.core.io.buffer.DefaultDataBufferFactory;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;
import org.springframework.http.server.reactive.AbstractServerHttpResponse;
import org.springframework.http.support.Netty4HeadersAdapter;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** A response as Spring sees it. Its head leaves with the first write, or when the filters have ended. */
final class SpringResponse extends AbstractServerHttpResponse {
    private final Dispatch dispatch;
    private final io.netty.handler.codec.http.HttpHeaders lines;

    /** Netty refuses a name or value that could break out of its line. */
    SpringResponse(Dispatch dispatch) {
        this(dispatch, new DefaultHttpHeaders());
    }

    private SpringResponse(Dispatch dispatch, io.netty.handler.codec.http.HttpHeaders lines) {
        // On the heap, so that a filter which drops a buffer leaks nothing.
        super(DefaultDataBufferFactory.sharedInstance, new HttpHeaders(new Netty4HeadersAdapter(lines)));
        this.dispatch = dispatch;
        this.lines = lines;
    }

    /** Commits, and sends a call's body from socket to socket. The head does not wait for the first piece. */
    Mono<Void> relay(ClientResponse answer) {
        return doCommit(() -> dispatch.send(() -> framed(answer.length(), answer.body())));
    }

    @Override
    protected Mono<Void> writeWithInternal(Publisher<? extends DataBuffer> body) {
        return dispatch.send(() -> {
            long length = ResponseFraming.isBodiless(dispatch.client().method(), status())
                    ? ClientResponse.UNKNOWN_LENGTH
                    : getHeaders().getContentLength();
            ClientResponse answer = dispatch.answer();
            return framed(length, dispatch.takeIn(body, length, answer == null ? null : answer.body()));
        });
    }

    /** Every piece is flushed as it comes anyway. */
    @Override
    protected Mono<Void> writeAndFlushWithInternal(Publisher<? extends Publisher<? extends DataBuffer>> body) {
        return writeWithInternal(Flux.from(body).concatMap(pieces -> pieces, 1));
    }

    ClientResponse withNoBody() {
        return framed(0, Inbox.of(Unpooled.EMPTY_BUFFER));
    }

    private ClientResponse framed(long length, Inbox body) {
        return new ResponseFraming(dispatch.client(), lines, status()).finish(dispatch.answer(), length, body);
    }

    private int status() {
        return Objects.requireNonNullElse(getStatusCode(), HttpStatus.OK).value();
    }

    @Override
    protected void applyStatusCode() {}

    @Override
    protected void applyHeaders() {}

    @Override
    protected void applyCookies() {
        getCookies()
                .values()
                .forEach(named -> named.forEach(cookie -> lines.add(HttpHeaders.SET_COOKIE, cookie.toString())));
    }

    @Override
    @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals"}) // The signature is Spring's.
    public <T> T getNativeResponse() {
        return (T) dispatch;
    }
}
