package headgate.reactive.client;

import headgate.core.tls.ServerTls;
import headgate.reactive.io.Faults;
import headgate.reactive.io.Transport;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.handler.ssl.ApplicationProtocolNames;
import io.netty.handler.ssl.SslHandler;
import io.netty.handler.ssl.SslHandshakeCompletionEvent;
import javax.net.ssl.SSLEngine;

/** Waits for a client's TLS handshake, then gives way to the protocol that ALPN chose. */
final class TlsHandshake extends ChannelInboundHandlerAdapter {
    private final ClientSocket socket;
    private final SSLEngine engine;

    private TlsHandshake(ClientSocket socket, SSLEngine engine) {
        this.socket = socket;
        this.engine = engine;
    }

    static void serve(ClientSocket socket, ServerTls tls) {
        SSLEngine engine = tls.newEngine();
        // A client that offers neither is served HTTP/1, where a fixed list would refuse its handshake.
        engine.setHandshakeApplicationProtocolSelector((_, offered) -> offered.contains(ApplicationProtocolNames.HTTP_2)
                ? ApplicationProtocolNames.HTTP_2
                : offered.contains(ApplicationProtocolNames.HTTP_1_1) ? ApplicationProtocolNames.HTTP_1_1 : "");
        SslHandler handler = new SslHandler(engine);
        handler.setHandshakeTimeoutMillis(0);
        socket.channel.pipeline().addLast(handler, new TlsHandshake(socket, engine));
    }

    @Override
    public void userEventTriggered(ChannelHandlerContext context, Object event) {
        if (event instanceof SslHandshakeCompletionEvent handshake && handshake.isSuccess()) {
            context.pipeline().remove(this);
            if (ApplicationProtocolNames.HTTP_2.equals(engine.getApplicationProtocol())) {
                Http2Connection.serve(socket);
            } else {
                Http1Connection.serve(socket);
            }
        }
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
        Faults.reportIfOurs(cause);
        Transport.cut(context.channel());
    }
}
