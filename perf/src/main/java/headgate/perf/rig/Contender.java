package headgate.perf.rig;

import headgate.perf.results.Overhead;
import io.undertow.Undertow;
import java.io.IOException;
import java.util.List;
import org.springframework.cloud.gateway.route.Route;

/** A proxy whose overhead can be measured. Each has kept-alive connections and no log. */
public sealed interface Contender permits EngineContender, JvmBaseline, NativeBaseline {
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

    static Contender named(String label) {
        return all().stream()
                .filter(contender -> contender.label().equals(label))
                .findFirst()
                .orElseThrow();
    }

    String label();

    /** Empty where it is unknown. */
    String version();

    /** Throws, with the reason, if it is not installed or does not start. */
    Proxy start(Lab lab, Setup setup) throws IOException, InterruptedException;

    default boolean isEngine() {
        return this instanceof EngineContender;
    }

    default boolean isJvm() {
        return !(this instanceof NativeBaseline);
    }
}
