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
 * through the line even for clients that have left. A path that ends in {@code /large} gets 1 MiB, any other 1 KiB.
 */
@SuppressWarnings("FutureReturnValueIgnored") // A failed write means that the client left, which changes nothing.
public final class LimitedService implements AutoCloseable {
    /** A request that finds this many waiting gets a 503. */
    private static final int MAX_BACKLOG = 10_000;

    private static final Answer SMALL = new Answer("200 OK", 1024);
    private static final Answer LARGE = new Answer("200 OK", 1024 * 1024);
    private static final Answer FULL = new Answer("503 Service Unavailable", 0);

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
                .group(loop)
                .channel(Transport.serverSocket())
                .childHandler(new ChannelInitializer<Channel>() {
                    @Override
                    protected void initChannel(Channel channel) {
                        channel.pipeline().addLast(new HttpRequestDecoder(Transport.decoding()), new Reader());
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
            backlog.forEach(job -> job.answer(FULL));
            backlog.clear();
            startWork();
        });
    }

    @Override
    public void close() {
        Transport.stop(loop);
    }

    private void accept(Job job) {
        if (capacity.work().isZero()) {
            job.answer(job.wanted());
        } else if (backlog.size() == MAX_BACKLOG) {
            job.answer(FULL);
        } else {
            backlog.add(job);
            startWork();
        }
    }

    private void startWork() {
        while (working < capacity.workers() && !backlog.isEmpty()) {
            Job job = backlog.remove();
            working++;
            loop.schedule(() -> finish(job), capacity.drawNanos(random), TimeUnit.NANOSECONDS);
        }
        inFlight = working + backlog.size();
    }

    private void finish(Job job) {
        working--;
        startWork();
        job.answer(job.wanted());
    }

    private record Answer(ByteBuf bytes, int bodyLength) {
        Answer(String status, int bodyLength) {
            this(
                    Target.constant(("HTTP/1.1 " + status + "\r\nContent-Type: text/plain\r\nContent-Length: "
                                    + bodyLength + "\r\n\r\n" + "x".repeat(bodyLength))
                            .getBytes(StandardCharsets.US_ASCII)),
                    bodyLength);
        }
    }

    private record Job(Channel client, Answer wanted, boolean headOnly, boolean keepAlive) {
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
        private Answer wanted = SMALL;
        private boolean headOnly;
        private boolean keepAlive;

        @Override
        protected void channelRead0(ChannelHandlerContext context, HttpObject part) {
            if (part.decoderResult().isFailure()) {
                context.close();
                return;
            }
            if (part instanceof HttpRequest head) {
                wanted = head.uri().endsWith("/large") ? LARGE : SMALL;
                headOnly = head.method().equals(HttpMethod.HEAD);
                keepAlive = head.protocolVersion().equals(HttpVersion.HTTP_1_1) && HttpUtil.isKeepAlive(head);
            }
            if (part instanceof LastHttpContent) {
                accept(new Job(context.channel(), wanted, headOnly, keepAlive));
            }
        }

        @Override
        public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
            context.close();
        }
    }
}
