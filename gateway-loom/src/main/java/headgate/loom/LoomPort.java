package headgate.loom;

import headgate.core.config.ConfigException;
import headgate.core.gateway.Gateway;
import headgate.core.gateway.ProxyPort;
import headgate.core.http.WireLimits;
import headgate.loom.call.Calls;
import headgate.loom.client.Listener;
import headgate.loom.io.Loop;
import headgate.loom.undertow.HandlerChain;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.xnio.IoUtils;
import org.xnio.OptionMap;
import org.xnio.Options;
import org.xnio.StreamConnection;
import org.xnio.Xnio;
import org.xnio.XnioWorker;
import org.xnio.channels.AcceptingChannel;

/** The listening sockets and the I/O threads behind them. */
final class LoomPort implements ProxyPort {
    private static final OptionMap SOCKETS = OptionMap.builder()
            .set(Options.TCP_NODELAY, true)
            .set(Options.KEEP_ALIVE, true)
            .set(Options.REUSE_ADDRESSES, true)
            .set(Options.BACKLOG, WireLimits.ACCEPT_BACKLOG)
            .getMap();

    private static final long STOP_SECONDS = 5;

    private final Calls calls;
    private final @Nullable HandlerChain handlers;
    private final Listener listener;
    private final XnioWorker worker;
    private final List<Loop> loops;
    private final List<AcceptingChannel<StreamConnection>> sockets = new ArrayList<>();
    private final InetSocketAddress address;

    LoomPort(Gateway gateway) throws IOException, ConfigException {
        calls = new Calls(gateway);
        Path file = gateway.config().frameworkFile();
        handlers = file == null ? null : new HandlerChain(file, gateway, calls);
        listener = new Listener(gateway, handlers == null ? calls::start : handlers::start);
        // The I/O threads do about a third of the work, and the carriers of the virtual threads the rest.
        int ioThreads = Math.ceilDiv(Runtime.getRuntime().availableProcessors(), 2);
        worker = Xnio.getInstance("nio", LoomPort.class.getClassLoader())
                .createWorkerBuilder()
                .setWorkerName("headgate")
                .setWorkerIoThreads(ioThreads)
                .setExternalExecutorService(Executors.newVirtualThreadPerTaskExecutor())
                .build();
        loops = IntStream.range(0, ioThreads)
                .mapToObj(number ->
                        new Loop(worker.getIoThread(number), gateway.traffic().memory()))
                .toList();
        try {
            for (var port : gateway.listeners()) {
                sockets.add(
                        worker.createStreamConnectionServer(port.address(), waiting -> accept(port, waiting), SOCKETS));
                port.bound(sockets.getLast().getLocalAddress(InetSocketAddress.class));
            }
        } catch (IOException | RuntimeException e) {
            sockets.forEach(IoUtils::safeClose);
            stopThreads();
            throw e;
        }
        address = sockets.getFirst().getLocalAddress(InetSocketAddress.class);
        sockets.forEach(AcceptingChannel::resumeAccepts);
    }

    /** Takes all that wait for this I/O thread, since XNIO logs an error for each one that is left at shutdown. */
    private void accept(headgate.core.gateway.Listener port, AcceptingChannel<StreamConnection> waiting) {
        try {
            for (StreamConnection client = waiting.accept(); client != null; client = waiting.accept()) {
                listener.accepted(port, client, loops.get(client.getIoThread().getNumber()));
            }
        } catch (IOException portClosed) {
            // This comes only after the last of them.
        }
    }

    @Override
    public InetSocketAddress address() {
        return address;
    }

    /** Through an I/O thread to a new virtual thread. It takes no place in a pool of platform threads. */
    @Override
    public void runAsRequest(Runnable task) {
        Loop loop = loops.get(ThreadLocalRandom.current().nextInt(loops.size()));
        loop.thread().execute(() -> loop.wake(() -> Loop.spawn(task)));
    }

    @Override
    public int openRequests() {
        return handlers == null ? 0 : handlers.openRequests();
    }

    @Override
    public void stopAccepting() {
        sockets.forEach(IoUtils::safeClose);
        loops.forEach(loop -> loop.execute(loop::drain));
    }

    @Override
    public void close() {
        sockets.forEach(IoUtils::safeClose);
        loops.forEach(loop -> loop.execute(loop::closeAll));
        stopThreads();
    }

    private void stopThreads() {
        calls.close();
        worker.shutdown();
        for (Loop loop : loops) {
            try {
                loop.thread().join(Duration.ofSeconds(STOP_SECONDS));
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            }
        }
    }
}
