package headgate.core.call;

import headgate.core.config.Config;
import headgate.core.config.RouteConfig;
import headgate.core.http.ClientRequest;
import headgate.core.http.Framing;
import headgate.core.http.ServerResponse;
import headgate.core.http.WireLimits;
import java.util.Objects;

/** Holds one call's bodies to the {@code clients} section: their size and the memory that they take. */
final class BodyLimits {
    private final Config.Clients clients;
    private final Traffic traffic;
    private final CallMemory memory;
    private long maxBody;
    private long buffered;
    private boolean responseBuffered;

    BodyLimits(Config.Clients clients, Traffic traffic, CallMemory memory) {
        this.memory = memory;
        this.clients = clients;
        this.traffic = traffic;
        this.maxBody = clients.maxBody();
    }

    /** A gRPC stream may carry any number of messages, so only its route's own bound holds for it. */
    void follow(RouteConfig route, boolean grpcStream) {
        maxBody = Objects.requireNonNullElse(route.maxBody(), grpcStream ? Long.MAX_VALUE : maxBody);
    }

    boolean isTooLarge(long requestBytes) {
        return requestBytes > maxBody;
    }

    /** A small body is read before admission, so that a client who sends it slowly holds no permit. */
    boolean tryReadAhead(ClientRequest request) {
        return request.framing() == Framing.LENGTH
                && request.length() <= WireLimits.READ_AHEAD
                && !request.expectsContinue()
                && memory.upload.reserve()
                && tryBuffer(request.length());
    }

    /** A response of unknown length may turn out to be small. */
    boolean tryReadAhead(ServerResponse response) {
        long bytes = response.framing() == Framing.LENGTH ? response.length() : WireLimits.READ_AHEAD;
        if (!responseBuffered) {
            responseBuffered = !response.isStream()
                    && bytes <= WireLimits.READ_AHEAD
                    && memory.download.reserve()
                    && tryBuffer(bytes);
        }
        return responseBuffered;
    }

    void release() {
        if (buffered > 0) {
            traffic.unbuffer(buffered);
            buffered = 0;
        }
    }

    private boolean tryBuffer(long bytes) {
        boolean granted = traffic.tryBuffer(bytes, clients.maxBuffered());
        buffered += granted ? bytes : 0;
        return granted;
    }
}
