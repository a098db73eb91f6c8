package headgate.core.http;

import headgate.core.config.RouteConfig;
import java.nio.ByteBuffer;
import java.util.regex.Pattern;

/** Sends a client elsewhere. */
public final class Redirect {
    private static final ByteBuffer NO_BODY = ByteBuffer.allocate(0).asReadOnlyBuffer();
    private static final Pattern LEADING_SLASHES = Pattern.compile("^[/\\\\]{2,}");

    private final RouteConfig.Redirect config;
    private final Template to;

    public Redirect(RouteConfig.Redirect config) {
        this.config = config;
        this.to = new Template(config.keepPath() ? config.to().replaceFirst("/+$", "") : config.to());
    }

    public static Redirect toHttps(int port) {
        return new Redirect(new RouteConfig.Redirect("https://{host}" + (port == 443 ? "" : ":" + port), 308, true));
    }

    /** {@code rest} is what the route leaves of the request's path and query. */
    public String location(ClientRequest request, Forwarding forwarding, String rest) {
        String whole = to.fill(request, forwarding) + (config.keepPath() && !rest.equals("*") ? rest : "");
        // A browser reads a path that starts with two slashes as the name of another host.
        String location = LEADING_SLASHES.matcher(whole).replaceFirst("/");
        return location.isEmpty() || location.startsWith("?") ? "/" + location : location;
    }

    public OwnAnswer answer(ClientRequest request, Forwarding forwarding, String rest) {
        String location = location(request, forwarding, rest);
        return OwnAnswer.of(config.status(), sink -> sink.add("Location", location), NO_BODY, forwarding.requestId());
    }
}
