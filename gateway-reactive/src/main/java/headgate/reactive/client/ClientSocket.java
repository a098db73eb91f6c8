package headgate.reactive.client;

import headgate.core.call.ClientConnection;
import headgate.core.config.Config;
import headgate.core.http.ProxyHeader;
import headgate.core.http.Reason;
import headgate.core.tls.ServerTls;
import headgate.reactive.io.Alarm;
import headgate.reactive.io.Loop;
import headgate.reactive.io.Transport;
import io.netty.channel.socket.SocketChannel;
import java.net.InetSocketAddress;
import org.jspecify.annotations.Nullable;

/** What is common to a client's connection in every protocol and phase: it is counted, timed and in the end closed. */
public final class ClientSocket {
    final ClientSockets group;
    final Loop loop;
    public final SocketChannel channel;
    final ClientConnection connection;
    final Config.Clients limits;

    /** Runs from the accept, so that a silent client and a stalled TLS handshake are cut off too. */
    final Alarm alarm;

    private Runnable onAlarm = this::cut;
    private Runnable onDrain = () -> {};

    ClientSocket(ClientSockets group, SocketChannel channel, ClientConnection connection) {
        this.group = group;
        this.loop = group.loop;
        this.channel = channel;
        this.connection = connection;
        this.limits = group.limits;
        this.alarm = loop.alarm(() -> onAlarm.run());
    }

    void open(@Nullable ServerTls tls) {
        group.open.add(this);
        channel.closeFuture().addListener(_ -> {
            group.open.remove(this);
            alarm.dispose();
            connection.close();
        });
        alarm.set(limits.headTimeout().toNanos());
        ProxyHeader header = connection.takeProxyHeader();
        if (header == null) {
            serve(tls);
        } else {
            channel.pipeline().addLast(new ProxyHeaderDecoder(header, () -> serve(tls)));
        }
    }

    private void serve(@Nullable ServerTls tls) {
        if (tls == null) {
            PlainStart.serve(this);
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

    /** Counts what the parser refused, which never became a call. */
    void refused(Reason reason) {
        group.gateway.refused(connection, reason);
    }

    void cut() {
        Transport.reset(channel);
    }

    public boolean isSecure() {
        return connection.peer().secure();
    }

    /** Behind the PROXY protocol this is the client's address, and not the load balancer's. */
    public InetSocketAddress clientAddress() {
        return new InetSocketAddress(
                connection.peer().address(), channel.remoteAddress().getPort());
    }
}
