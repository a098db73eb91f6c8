package headgate.perf.load;

import io.netty.bootstrap.ServerBootstrap;
import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFutureListener;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.EventLoop;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpObject;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpRequestDecoder;
import io.netty.handler.codec.http.HttpUtil;
import io.netty.handler.codec.http.HttpVersion;
import io.netty.handler.codec.http.LastHttpContent;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.SplittableRandom;
import java.util.concurrent.TimeUnit;

/**
 * An HTTP service on loopback that drowns as real ones do: requests beyond its workers wait in line, and it works
 * through the line even for clients that have left. A request's path names its {@link Work}.
 */
@SuppressWarnings("FutureReturnValueIgnored") // A failed write means that the client left, which changes nothing.
public final class LimitedService implements AutoCloseable {
    /** A request that finds this many waiting gets a 503. */
    private static final int MAX_BACKLOG = 10_000;

    private static final Answer SMALL = new Answer("200 OK", 1024);
    private static final Answer LARGE = new Answer("200 OK", 1024 * 1024);
    private static final Answer FULL = new Answer("503 Service Unavailable", 0);

    private static final long SLOW_MILLIS = 100;
    private static final int TOKENS = 10;
    private static final ByteBuf STREAM_HEAD =
            ascii("HTTP/1.1 200 OK\r\nContent-Type: text/event-stream\r\nTransfer-Encoding: chunked\r\n\r\n");
    private static final ByteBuf TOKEN = ascii("d\r\ndata: token\n\n\r\n");
    private static final Answer STREAM_END = new Answer(ascii("0\r\n\r\n"), 0);

    private final Queue<Job> backlog = new ArrayDeque<>();
    private final SplittableRandom random = new SplittableRandom(1);
    private final EventLoop loop;
    private final URI uri;
    private Capacity capacity;
    private int working;
    private volatile int inFlight;

    private LimitedService(EventLoop loop, Capacity capacity) {
        this.loop = loop;
        this.capacity = capacity;
        Channel listener = new ServerBootstrap()
                .group(loop, loop.parent())
                .channel(Transport.serverSocket())
                .childHandler(new ChannelInitializer<Channel>() {
                    @Override
                    protected void initChannel(Channel channel) {
                        channel.pipeline()
                                .addLast(
                                        new GrpcServing(stream -> accept(new Job(stream, Work.GRPC, false, true))),
                                        new HttpRequestDecoder(Transport.decoding()),
                                        new Reader());
                    }
                })
                .bind("127.0.0.1", 0)
                .syncUninterruptibly()
                .channel();
        uri = URI.create("http://127.0.0.1:" + ((InetSocketAddress) listener.localAddress()).getPort());
    }

    /** Starts it on a free port, on a thread of its own. */
    public static LimitedService start(Capacity capacity) {
        return start(new LoadThread("service"), capacity);
    }

    public static LimitedService start(LoadThread thread, Capacity capacity) {
        return new LimitedService(thread.loop, capacity);
    }

    /** Answers at once, on several threads. It must not be resized. */
    public static LimitedService instant(int threads) {
        return new LimitedService(Transport.newLoop("service", threads), Capacity.UNLIMITED);
    }

    /** Its address, with no path. */
    public URI uri() {
        return uri;
    }

    /** The requests being worked on or waiting. */
    public int inFlight() {
        return inFlight;
    }

    /** Applies to work that has not begun. */
    public void resize(Capacity next) {
        loop.execute(() -> {
            capacity = next;
            startWork();
        });
    }

    /** Answers all who wait with a 503, as a restart would clear them. */
    public void dropBacklog() {
        loop.execute(() -> {
            backlog.forEach(Job::drop);
            backlog.clear();
            startWork();
        });
    }

    @Override
    public void close() {
        Transport.stop(loop);
    }

    private void accept(Job job) {
        if (backlog.size() == MAX_BACKLOG) {
            job.refuse();
            return;
        }
        if (job.work() == Work.TOKENS) {
            job.send(STREAM_HEAD);
        }
        if (!capacity.work().isZero()) {
            backlog.add(job);
            startWork();
        } else if (job.work() == Work.SLOW) {
            loop.schedule(job::complete, SLOW_MILLIS, TimeUnit.MILLISECONDS);
        } else {
            job.complete();
        }
    }

    private void startWork() {
        while (working < capacity.workers() && !backlog.isEmpty()) {
            Job job = backlog.remove();
            long nanos = capacity.drawNanos(random) * job.work().cost();
            if (job.work() != Work.TOKENS) {
                working++;
                loop.schedule(() -> finish(job), nanos, TimeUnit.NANOSECONDS);
            } else if (job.client().isActive()) {
                working++;
                generate(job, TOKENS, nanos / TOKENS);
            }
        }
        inFlight = working + backlog.size();
    }

    private void generate(Job job, int tokensLeft, long gapNanos) {
        if (tokensLeft == 0 || !job.client().isActive()) {
            finish(job);
            return;
        }
        loop.schedule(
                () -> {
                    job.send(TOKEN);
                    generate(job, tokensLeft - 1, gapNanos);
                },
                gapNanos,
                TimeUnit.NANOSECONDS);
    }

    private void finish(Job job) {
        working--;
        startWork();
        job.complete();
    }

    private static ByteBuf ascii(String text) {
        return Target.constant(text.getBytes(StandardCharsets.US_ASCII));
    }

    private record Answer(ByteBuf bytes, int bodyLength) {
        Answer(String status, int bodyLength) {
            this(
                    ascii("HTTP/1.1 " + status + "\r\nContent-Type: text/plain\r\nContent-Length: " + bodyLength
                            + "\r\n\r\n" + "x".repeat(bodyLength)),
                    bodyLength);
        }
    }

    private record Job(Channel client, Work work, boolean headOnly, boolean keepAlive) {
        void complete() {
            switch (work) {
                case LARGE -> answer(LARGE);
                case TOKENS -> answer(STREAM_END);
                case SMALL, COSTLY, SLOW -> answer(SMALL);
                case GRPC -> GrpcServing.answer(client);
            }
        }

        void refuse() {
            if (work == Work.GRPC) {
                GrpcServing.refuse(client);
            } else {
                answer(FULL);
            }
        }

        /** A stream has had its head, so it can only be cut. */
        void drop() {
            if (work == Work.TOKENS) {
                client.close();
            } else {
                refuse();
            }
        }

        void send(ByteBuf piece) {
            client.writeAndFlush(piece.duplicate(), client.voidPromise());
        }

        void answer(Answer answer) {
            ByteBuf bytes = answer.bytes().slice(0, answer.bytes().capacity() - (headOnly ? answer.bodyLength() : 0));
            if (keepAlive) {
                client.writeAndFlush(bytes, client.voidPromise());
            } else {
                client.writeAndFlush(bytes).addListener(ChannelFutureListener.CLOSE);
            }
        }
    }

    private final class Reader extends SimpleChannelInboundHandler<HttpObject> {
        private Work work = Work.SMALL;
        private boolean headOnly;
        private boolean keepAlive;

        @Override
        protected void channelRead0(ChannelHandlerContext context, HttpObject part) {
            if (part.decoderResult().isFailure()) {
                context.close();
                return;
            }
            if (part instanceof HttpRequest head) {
                work = Work.at(head.uri());
                headOnly = head.method().equals(HttpMethod.HEAD);
                keepAlive = head.protocolVersion().equals(HttpVersion.HTTP_1_1) && HttpUtil.isKeepAlive(head);
            }
            if (part instanceof LastHttpContent) {
                accept(new Job(context.channel(), work, headOnly, keepAlive));
            }
        }

        @Override
        public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
            context.close();
        }
    }
}
