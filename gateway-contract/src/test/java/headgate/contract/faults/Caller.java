package headgate.contract.faults;

import static headgate.contract.harness.Http.CHUNKED;
import static headgate.contract.harness.Http.LAST_CHUNK;
import static headgate.contract.harness.Http.chunk;
import static headgate.contract.harness.Http.length;

import headgate.contract.harness.Cut;
import headgate.contract.harness.Head;
import headgate.contract.harness.Http;
import headgate.contract.harness.Http2Client;
import headgate.contract.harness.Message;
import headgate.contract.harness.Wire;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** A client that plays its part in one {@link Plan} after another, on one connection for as long as that lasts. */
abstract class Caller implements AutoCloseable {
    /** Stands for a response that was cut before its head. */
    static final Message NOTHING = new Message(new Head("HTTP/1.1 0", List.of()), "", List.of(), false);

    /** Its last request and the outcome, which may explain what the next one meets on that connection. */
    String previous = "nothing";

    private final Supplier<Wire> connector;
    private Wire wire;
    private long lastBegan;

    private Caller(Supplier<Wire> connector) {
        this.connector = connector;
    }

    abstract int largestUpload();

    abstract Plan.ClientPart[] parts();

    /** Gives the response, or nothing where the plan is to leave before it. */
    abstract Optional<Message> play(Plan plan);

    /**
     * Starts a request, and gives the time since which a timeout could spoil it. One that runs out just as the last
     * response is written ends the connection, and so meets the next request.
     */
    final long begin() {
        long before = lastBegan;
        lastBegan = System.nanoTime();
        return isConnected() ? before : lastBegan;
    }

    final boolean isConnected() {
        return wire != null;
    }

    final Wire wire() {
        if (wire == null) {
            wire = connector.get();
        }
        return wire;
    }

    @Override
    public final void close() {
        if (wire != null) {
            wire.reset();
            wire = null;
        }
    }

    static final class Http1 extends Caller {
        Http1(Supplier<Wire> connector) {
            super(connector);
        }

        @Override
        int largestUpload() {
            return Integer.MAX_VALUE;
        }

        @Override
        Plan.ClientPart[] parts() {
            return Plan.ClientPart.values();
        }

        @Override
        Optional<Message> play(Plan plan) {
            String request = request(plan);
            Wire wire = wire();
            Wire.untilCut(() -> wire.send(plan.sendsAll() ? request : request.substring(0, request.length() - 10)));
            switch (plan.client) {
                case HALF_CLOSES -> {
                    Wire.untilCut(wire::halfClose);
                    Message response = response(wire, plan);
                    close();
                    // In a queue or under cancel it counts as having left.
                    return Optional.of(response).filter(Message::whole);
                }
                case WAITS, STALLS_WHILE_SENDING, UPGRADES, TALKS_NONSENSE -> {
                    Message response = response(wire, plan);
                    if (!response.whole() || response.head().value("Connection").equalsIgnoreCase("close")) {
                        close();
                    }
                    return Optional.of(response);
                }
                case LEAVES_WHILE_READING -> Wire.untilCut(wire::head);
                case LEAVES_WHILE_SENDING, LEAVES_WHILE_WAITING -> {}
            }
            if (plan.id % 2 == 0) {
                wire.close();
            }
            close();
            return Optional.empty();
        }

        private static Message response(Wire wire, Plan plan) {
            try {
                Message first = wire.response();
                Message last = first.status() == 100 ? wire.response() : first;
                return last.status() == 101 ? throughTunnel(wire, plan) : last;
            } catch (Cut e) {
                return NOTHING;
            }
        }

        /** Gives the tunnel's output as if it were a response. */
        private static Message throughTunnel(Wire wire, Plan plan) {
            wire.send(plan.tunnelInput()).halfClose();
            String output = wire.rest();
            Head head = new Head("HTTP/1.1 200 Tunnel", List.of("Connection: close"));
            return new Message(head, output, List.of(), output.length() >= plan.responseBody.length());
        }

        private static String request(Plan plan) {
            String fields = plan.field
                    + switch (plan.client) {
                        case UPGRADES -> "\r\nConnection: Upgrade\r\nUpgrade: tcp";
                        case TALKS_NONSENSE -> "\r\nno colon";
                        default -> "";
                    };
            if (!plan.posts) {
                return Http.get(plan.target(), fields);
            }
            return plan.chunkedRequest
                    ? Http.request("POST", plan.target(), fields, CHUNKED) + chunk(plan.requestBody) + LAST_CHUNK
                    : Http.request("POST", plan.target(), fields, length(plan.requestBody.length())) + plan.requestBody;
        }
    }

    static final class Http2 extends Caller {
        private static final int WINDOW = 1 << 30;

        /** So few uploads fit in the first window, so this client need not count what the gateway grants. */
        private static final int STREAMS_PER_CONNECTION = 15;

        private Http2Client client;
        private int streams;

        Http2(Supplier<Wire> connector) {
            super(connector);
        }

        @Override
        int largestUpload() {
            return 4000;
        }

        @Override
        Plan.ClientPart[] parts() {
            return EnumSet.range(Plan.ClientPart.WAITS, Plan.ClientPart.STALLS_WHILE_SENDING)
                    .toArray(Plan.ClientPart[]::new);
        }

        @Override
        Optional<Message> play(Plan plan) {
            if (++streams % STREAMS_PER_CONNECTION == 0) {
                close();
            }
            if (!isConnected()) {
                client = new Http2Client(wire());
                client.setWindow(WINDOW);
                client.widenConnectionWindow(WINDOW);
            }
            Http2Client.Stream stream = open(plan);
            switch (plan.client) {
                case WAITS, STALLS_WHILE_SENDING -> {
                    return Optional.of(stream.response());
                }
                case LEAVES_WHILE_READING -> stream.awaitBody(0);
                default -> {}
            }
            if (plan.id % 2 == 0) {
                stream.reset();
            } else {
                close();
            }
            return Optional.empty();
        }

        private Http2Client.Stream open(Plan plan) {
            if (!plan.posts) {
                return client.get(plan.target(), plan.field);
            }
            var stream = plan.chunkedRequest
                    ? client.begin("POST", plan.target(), plan.field)
                    : client.begin("POST", plan.target(), plan.field, "content-length: " + plan.requestBody.length());
            return plan.sendsAll() ? stream.end(plan.requestBody) : stream.send(plan.requestBody.substring(0, 5));
        }
    }
}
