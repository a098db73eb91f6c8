package headgate.perf.rig;

import headgate.perf.results.Overhead;
import io.undertow.Undertow;
import java.io.IOException;
import java.net.URI;
import java.util.List;
import org.springframework.cloud.gateway.route.Route;

/** A proxy whose overhead can be measured. Each is set up for one core, with kept-alive connections and no log. */
public sealed interface Contender permits EngineContender, JvmBaseline, NativeBaseline {
    /** Sizes a JVM's thread pools for the one core that it will get. */
    String ONE_CORE = "-XX:ActiveProcessorCount=1";

    /** The slowest to warm up comes last, so that it gets the time that the others leave. */
    static List<Contender> all() {
        return List.of(
                NativeBaseline.NGINX,
                NativeBaseline.HAPROXY,
                NativeBaseline.CADDY,
                NativeBaseline.TRAEFIK,
                new JvmBaseline("undertow", StockUndertow.class, Undertow.class),
                new EngineContender("loom"),
                new EngineContender("reactive"),
                new JvmBaseline(Overhead.STOCK_SPRING, StockSpringGateway.class, Route.class));
    }

    String label();

    /** Empty where it is unknown. */
    String version();

    /** Starts it in front of {@code service}. Throws, with the reason, if it is not installed or does not start. */
    Proxy start(Lab lab, URI service) throws IOException, InterruptedException;

    default boolean isEngine() {
        return this instanceof EngineContender;
    }

    default boolean isJvm() {
        return !(this instanceof NativeBaseline);
    }
}
