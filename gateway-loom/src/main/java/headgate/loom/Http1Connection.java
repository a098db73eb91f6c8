package headgate.loom;

import headgate.core.call.ClientConnection;
import headgate.core.http.Forwarding;
import headgate.core.http.Problem;
import headgate.core.http.Reason;
import org.jspecify.annotations.Nullable;

/** A client's HTTP/1 connection between requests: it parses the next head, starts its call, and times the client. */
final class Http1Connection implements Loop.Owner {
    final Link link;
    final ClientConnection client;

    private final Calls calls;
    private final HeadParser parser;
    private final long headNanos;
    private final long idleNanos;

    /** While this is set, the inlet and the outlet belong to its call. */
    private volatile @Nullable Http1Exchange current;

    private volatile long deadline;
    private volatile boolean idle;
    private boolean over;

    /** @param headDeadline for the first request, whose time runs from the moment of connecting */
    Http1Connection(Link link, ClientConnection client, Listener listener, long headDeadline) {
        this.link = link;
        this.client = client;
        this.calls = listener.calls;
        this.parser = new HeadParser(link, listener.http1, listener.limits.maxHead());
        this.headNanos = listener.limits.headTimeout().toNanos();
        this.idleNanos = listener.limits.idleTimeout().toNanos();
        this.deadline = headDeadline;
    }

    void start() {
        link.channel().setCloseListener(_ -> link.loop.execute(parser::close));
        link.ownedBy(this);
        link.inlet.listen(this::arrived);
        arrived();
    }

    /** The call has ended, and the connection may carry another. Runs on the call's thread. */
    void awaitNext() {
        link.inlet.peek();
        deadline = System.nanoTime() + idleNanos;
        idle = true;
        current = null;
        if (!link.inlet.quiet()) {
            link.loop.execute(this::arrived);
        }
    }

    private void arrived() {
        Http1Exchange running = current;
        if (running != null) {
            running.noticeIfGone();
        } else if (!over) {
            readHead();
        }
    }

    private void readHead() {
        switch (parser.parse()) {
            case HeadParser.Head head -> {
                Http1Exchange exchange = new Http1Exchange(this, head);
                current = exchange;
                calls.start(exchange);
            }
            case HeadParser.Refused(Reason reason) -> refuse(reason);
            case HeadParser.Incomplete _ -> {
                if (link.inlet.ended()) {
                    over = true;
                    link.close();
                } else if (idle && parser.begun()) {
                    idle = false;
                    deadline = System.nanoTime() + headNanos;
                }
            }
        }
    }

    @Override
    public void sweep(long now) {
        if (current != null || over || now - deadline < 0) {
            return;
        }
        if (parser.begun()) {
            refuse(Reason.CLIENT_TIMEOUT);
        } else {
            over = true;
            link.linger();
        }
    }

    /** Without a head there is no call, so this is the one answer that does not come from the core's steps. */
    private void refuse(Reason reason) {
        over = true;
        Problem problem = Problem.of(reason);
        link.outlet.add("HTTP/1.1 " + reason.status() + " " + reason.phrase() + "\r\n");
        problem.writeFields(link.outlet::addField, Forwarding.newRequestId(), true);
        link.outlet.add("\r\n").add(problem.body());
        link.linger();
    }
}
