package headgate.reactive.spring;

import headgate.core.call.Failure;
import headgate.core.gateway.Gateway;
import headgate.core.http.RequestHead;
import headgate.reactive.call.CallDriver;
import headgate.reactive.call.Download;
import headgate.reactive.client.ClientExchange;
import headgate.reactive.client.ClientResponse;
import headgate.reactive.io.Inbox;
import headgate.reactive.io.TransferException;
import headgate.reactive.server.ServerConnections;
import io.netty.buffer.Unpooled;
import io.netty.handler.codec.http.HttpResponseStatus;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Publisher;
import org.springframework.core.io.buffer.DataBuffer;
import org.springframework.core.io.buffer.DataBufferFactory;
import org.springframework.core.io.buffer.DefaultDataBufferFactory;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatusCode;
import org.springframework.http.ResponseCookie;
import org.springframework.http.server.reactive.ChannelSendOperator;
import org.springframework.http.server.reactive.ServerHttpResponse;
import org.springframework.util.MultiValueMap;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.publisher.MonoSink;

/**
 * A response as Spring sees it. While no filter touches it, the call's {@link ClientResponse} goes out as it is; its fields are
 * copied into headers only when a filter asks for them.
 */
final class SpringResponse implements ServerHttpResponse {
    private final ClientExchange client;
    private final Gateway gateway;
    private final ServerConnections servers;
    private @Nullable HttpStatusCode status;
    private @Nullable ResponseEdits edits;
    private @Nullable List<Supplier<? extends Mono<Void>>> commitActions;
    private @Nullable ClientResponse answer;
    private boolean committed;

    // The fields below belong to the loop's thread.
    private @Nullable CallDriver driver;
    private @Nullable List<FilterBody> filterBodies;
    private @Nullable Download download;
    private boolean closed;

    SpringResponse(ClientExchange client, Gateway gateway, ServerConnections servers) {
        this.gateway = gateway;
        this.servers = servers;
        this.client = client;
    }

    ClientExchange client() {
        return client;
    }

    /** Starts a call. One that a filter started before is given up. */
    void proxy(RequestHead head, Inbox requestBody, MonoSink<Void> chain) {
        if (closed) {
            chain.error(new TransferException(Failure.CLIENT_GONE));
            return;
        }
        if (driver != null) {
            startOver(null);
        }
        CallDriver started = new CallDriver(gateway, servers, client, head, requestBody, new CallDriver.Listener() {
            @Override
            public void answered(ClientResponse given) {
                answerWith(given);
                chain.success();
            }

            @Override
            public void aborted(Failure failure) {
                if (download != null) {
                    download.fail(failure);
                } else if (answer == null) {
                    chain.error(new TransferException(Failure.CLIENT_GONE));
                }
            }
        });
        driver = started;
        // Reactor also cancels what has completed, which means nothing.
        chain.onCancel(() -> client.loop().run(() -> {
            if (answer == null) {
                started.clientLeft();
            }
        }));
        started.start();
    }

    /** Takes a filter's body in, for as long as the exchange lasts. */
    Inbox takeIn(Publisher<? extends DataBuffer> body, long length) {
        FilterBody taken = new FilterBody(client.loop(), length);
        if (filterBodies == null) {
            filterBodies = new ArrayList<>();
        }
        filterBodies.add(taken);
        if (!closed) {
            body.subscribe(taken);
        }
        return taken.inbox();
    }

    void answerWith(ClientResponse given) {
        answer = given;
        status = null;
        if (edits != null) {
            edits.add(given.fields());
        }
    }

    @Nullable
    ClientResponse answer() {
        return answer;
    }

    /** Forgets the call and all that was set, before any of it has been sent. */
    void startOver(@Nullable HttpStatusCode newStatus) {
        if (driver != null) {
            driver.clientLeft();
            driver = null;
        }
        if (answer != null) {
            answer.body().discard();
            answer = null;
        }
        if (committed) {
            commitActions = null;
            committed = false;
        }
        edits = null;
        status = newStatus;
    }

    boolean hasStarted() {
        return download != null;
    }

    boolean isSent() {
        return download != null && download.succeeded();
    }

    /** The exchange is over, one way or another. */
    void close(@Nullable Failure failure) {
        closed = true;
        if (download != null) {
            download.stop();
        }
        if (driver != null) {
            if (isSent()) {
                driver.responseSent();
            } else if (failure == Failure.CLIENT_TIMEOUT) {
                driver.fail(failure);
            } else {
                driver.clientLeft();
            }
        }
        if (answer != null) {
            answer.body().discard();
        }
        if (filterBodies != null) {
            filterBodies.forEach(FilterBody::close);
        }
    }

    @Override
    public Mono<Void> writeWith(Publisher<? extends DataBuffer> body) {
        ClientResponse given = answer;
        if (given != null && body instanceof InboxFlux relayed && relayed.isUntouched(given.body())) {
            return commit(done -> send(isEdited() ? edited(given.length(), given.body()) : given, done));
        }
        // As on Spring's own servers, the head waits for the first piece, so that making it can still set headers.
        return new ChannelSendOperator<DataBuffer>(
                body,
                pieces -> commit(done -> {
                    long length = edits().declaredLength(client.method(), statusCode());
                    send(edited(length, takeIn(pieces, length)), done);
                }));
    }

    /** Every piece is flushed as it comes anyway. */
    @Override
    public Mono<Void> writeAndFlushWith(Publisher<? extends Publisher<? extends DataBuffer>> body) {
        return writeWith(Flux.from(body).concatMap(pieces -> pieces));
    }

    @Override
    public Mono<Void> setComplete() {
        return commit(done -> send(edited(0, Inbox.of(Unpooled.EMPTY_BUFFER)), done));
    }

    private Mono<Void> commit(Consumer<MonoSink<Void>> write) {
        if (committed) {
            return Mono.empty();
        }
        committed = true;
        Mono<Void> writing = Mono.create(done -> client.loop().run(() -> {
            try {
                write.accept(done);
            } catch (RuntimeException e) {
                done.error(e);
            }
        }));
        return commitActions == null
                ? writing
                : Flux.fromIterable(commitActions).concatMap(Supplier::get).then(writing);
    }

    private void send(ClientResponse sent, MonoSink<Void> done) {
        if (closed || download != null) {
            done.error(new TransferException(Failure.CLIENT_GONE));
            return;
        }
        download = new Download(client, sent, driver == null ? null : driver.downloadWatch(), failure -> {
            if (failure == null) {
                done.success();
            } else {
                done.error(new TransferException(failure));
            }
        });
        client.sendHead(sent);
        download.start();
    }

    private boolean isEdited() {
        return status != null || edits != null;
    }

    private ClientResponse edited(long length, Inbox body) {
        return edits().toAnswer(client, answer, statusCode(), length, body);
    }

    private int statusCode() {
        return status != null ? status.value() : answer != null ? answer.status() : HttpResponseStatus.OK.code();
    }

    private ResponseEdits edits() {
        if (edits == null) {
            edits = new ResponseEdits();
            if (answer != null) {
                edits.add(answer.fields());
            }
        }
        return edits;
    }

    @Override
    public boolean setStatusCode(@Nullable HttpStatusCode newStatus) {
        if (hasStarted()) {
            return false;
        }
        status = newStatus;
        return true;
    }

    @Override
    public @Nullable HttpStatusCode getStatusCode() {
        return status != null || answer == null ? status : HttpStatusCode.valueOf(answer.status());
    }

    @Override
    public HttpHeaders getHeaders() {
        return hasStarted() ? HttpHeaders.readOnlyHttpHeaders(edits().headers) : edits().headers;
    }

    @Override
    public MultiValueMap<String, ResponseCookie> getCookies() {
        return edits().cookies;
    }

    @Override
    public void addCookie(ResponseCookie cookie) {
        getCookies().add(cookie.getName(), cookie);
    }

    @Override
    public DataBufferFactory bufferFactory() {
        return DefaultDataBufferFactory.sharedInstance;
    }

    @Override
    public void beforeCommit(Supplier<? extends Mono<Void>> action) {
        if (commitActions == null) {
            commitActions = new CopyOnWriteArrayList<>();
        }
        commitActions.add(action);
    }

    @Override
    public boolean isCommitted() {
        return committed;
    }
}
