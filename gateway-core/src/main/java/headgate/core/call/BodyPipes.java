package headgate.core.call;

import headgate.core.body.BodyPipe;
import headgate.core.body.GzipPipe;
import headgate.core.body.SpillArea;
import headgate.core.body.Spool;
import headgate.core.config.Config;
import headgate.core.config.PoolConfig;
import headgate.core.http.ClientRequest;
import headgate.core.http.Compression;
import headgate.core.http.Fields;
import headgate.core.http.Framing;
import headgate.core.http.ServerResponse;
import headgate.core.http.WireLimits;
import org.jspecify.annotations.Nullable;

/** What {@code buffer} and {@code compress} do to one call's bodies. A call that has neither has none of these. */
final class BodyPipes {
    private final Config.Spill spill;
    private final PoolConfig.Buffer sizes;
    private final boolean compress;
    private final ClientRequest request;
    private final SpillArea area;
    private final CallMemory memory;

    private @Nullable BodyPipe upload;
    private @Nullable BodyPipe download;
    private long bufferedBytes;
    private boolean whole;

    private BodyPipes(Config config, Route route, ClientRequest request, SpillArea area, CallMemory memory) {
        this.spill = config.spill();
        this.sizes = route.pool().buffer();
        this.compress = config.compresses(route.config());
        this.request = request;
        this.area = area;
        this.memory = memory;
    }

    /** A gRPC call may be a stream in either direction. */
    static @Nullable BodyPipes of(
            Config config, Route route, ClientRequest request, SpillArea area, CallMemory memory) {
        boolean used =
                config.compresses(route.config()) || route.pool().buffer().isUsed();
        return used && !route.carriesGrpc(request) ? new BodyPipes(config, route, request, area, memory) : null;
    }

    /** Null if the request has no body, or one that streams. */
    Step.@Nullable BufferBody bufferRequest() {
        boolean fits = sizes.request() > 0 && request.length() <= sizes.request();
        if (request.framing() == Framing.NONE || !fits || !memory.upload.reserve()) {
            return null;
        }
        upload = spool(sizes.request());
        return new Step.BufferBody(upload, request.expectsContinue());
    }

    void buffered(int bytes) {
        bufferedBytes += bytes;
    }

    /** How much of the request's body was read before admission. */
    long bufferedBytes() {
        return bufferedBytes;
    }

    void bufferingEnded(boolean withBody) {
        whole = withBody;
    }

    /** True if the request's body has been read to its end. */
    boolean hasWholeRequest() {
        return whole;
    }

    /** True if the gateway has begun to read the body, and so has sent any 100 Continue itself. */
    boolean hasInvited() {
        return upload != null;
    }

    /** The server is not asked for a second 100 Continue, and gets the length of a body that is whole. */
    Fields toServer(Fields fields) {
        if (!hasInvited()) {
            return fields;
        }
        return sink -> fields.forEach((name, value) -> {
            if (whole && name.equals("Transfer-Encoding")) {
                sink.add("Content-Length", Long.toString(bufferedBytes));
            } else if (!(name.equalsIgnoreCase("Expect") && value.equalsIgnoreCase("100-continue"))
                    && !(whole && name.equalsIgnoreCase("Trailer"))) {
                sink.add(name, value);
            }
        });
    }

    Step.Relay relay(Step.Relay plain, int status) {
        ServerResponse response = plain.response();
        if (response.isStream()) {
            return plain;
        }
        Compression compression = compress ? new Compression(request, status, response, plain.fields()) : null;
        boolean gzips = compression != null && compression.isWanted() && memory.takeOptional(GzipPipe.MEMORY);
        boolean isSmall = response.framing() == Framing.NONE
                || (response.framing() == Framing.LENGTH && response.length() <= WireLimits.READ_AHEAD);
        if (gzips || (sizes.response() > 0 && !isSmall)) {
            Spool spool = spool(Math.max(sizes.response(), WireLimits.READ_AHEAD));
            download = gzips ? new GzipPipe(spool, () -> memory.giveBackCopy(GzipPipe.MEMORY)) : spool;
        }
        return new Step.Relay(
                response,
                compression == null ? plain.fields() : compression.fields(gzips),
                gzips ? Framing.CHUNKED : plain.framing(),
                download,
                plain.clientProtocol(),
                plain.closesClient());
    }

    boolean pipesResponse() {
        return download != null;
    }

    /** No server will get any more of the request. */
    void closeRequest() {
        if (upload != null) {
            upload.close();
        }
    }

    void close() {
        closeRequest();
        if (download != null) {
            download.close();
        }
    }

    private Spool spool(long capacity) {
        return new Spool(area, spill, capacity, bytes -> memory.takeForCopy(bytes, bytes));
    }
}
