package headgate.reactive;

import headgate.core.call.ClientConnection;
import headgate.core.config.Config;
import headgate.core.tls.ServerTls;
import io.netty.channel.socket.SocketChannel;
import io.netty.handler.ssl.SslHandler;
import org.jspecify.annotations.Nullable;

/** What is common to a client's connection in every protocol and phase: it is counted, timed and in the end closed. */
final class ClientSocket {
    final Loop loop;
    final SocketChannel channel;
    final ClientConnection connection;
    final Config.Clients limits;

    /** Runs from the accept, so that a silent client and a stalled TLS handshake are cut off too. */
    final Alarm alarm;

    private Runnable onAlarm = this::cut;
    private Runnable onDrain = () -> {};

    ClientSocket(Loop loop, SocketChannel channel, ClientConnection connection, Config.Clients limits) {
        this.loop = loop;
        this.channel = channel;
        this.connection = connection;
        this.limits = limits;
        this.alarm = loop.alarm(() -> onAlarm.run());
    }

    void open(@Nullable ServerTls tls) {
        loop.clients.add(this);
        channel.closeFuture().addListener(_ -> {
            loop.clients.remove(this);
            alarm.dispose();
            connection.close();
        });
        alarm.set(limits.headTimeout().toNanos());
        if (tls == null) {
            Http1Connection.serve(this);
        } else {
            TlsHandshake.serve(this, tls);
        }
    }

    void onAlarm(Runnable action) {
        onAlarm = action;
    }

    void onDrain(Runnable action) {
        onDrain = action;
    }

    /** The gateway has stopped accepting. */
    void drain() {
        onDrain.run();
    }

    void cut() {
        Transport.reset(channel);
    }

    boolean isSecure() {
        return channel.pipeline().get(SslHandler.class) != null;
    }
}
