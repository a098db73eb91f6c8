package headgate.perf.suite;

import headgate.perf.load.Grpc;
import headgate.perf.load.Outcome;
import headgate.perf.load.Protocol;
import headgate.perf.load.Request;
import headgate.perf.load.Work;
import headgate.perf.results.Overhead;
import headgate.perf.rig.Headgate;
import headgate.perf.rig.Setup;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;

/**
 * Work whose cost is measured beside that of plain responses.
 *
 * @param key its name on the command line
 * @param counted the outcome whose cost it is about
 * @param entrants the last is the peer that the others are measured against
 */
record Workload(
        String key,
        String name,
        String description,
        Request request,
        Protocol protocol,
        int callers,
        Outcome counted,
        List<Entrant> entrants) {
    static final List<Workload> ALL = List.of(
            new Workload(
                    "tls",
                    "TLS with HTTP/2",
                    "1 KiB responses on 8 connections with 8 streams each, under TLS 1.3.",
                    get("/"),
                    Protocol.HTTP2,
                    FullLoad.CONNECTIONS,
                    Outcome.OK,
                    besideNginx(Front.TLS)),
            new Workload(
                    "handshakes",
                    "new TLS connections",
                    "A full TLS 1.3 handshake, with an ECDSA P-256 certificate, for each 1 KiB response.",
                    get("/"),
                    Protocol.HTTP1_ONCE,
                    FullLoad.FEW_CONNECTIONS,
                    Outcome.OK,
                    besideNginx(Front.TLS)),
            new Workload(
                    "grpc",
                    "unary gRPC",
                    "Calls of 100 bytes with answers of 1 KiB, on 8 connections with 8 streams each and no TLS. nginx"
                            + " has grpc_pass.",
                    Grpc.call(Duration.ofMinutes(1)),
                    Protocol.HTTP2,
                    FullLoad.CONNECTIONS,
                    Outcome.OK,
                    besideNginx(Front.GRPC)),
            new Workload(
                    "refusals",
                    "refusals",
                    "Ten times as many clients as a fixed limit has permits, each of which asks again at once."
                            + " Headgate's bulkhead, and nginx's limit_conn.",
                    get(Work.SLOW.path()),
                    Protocol.HTTP1,
                    10 * Setup.SLOW_LIMIT,
                    Outcome.REFUSED,
                    besideNginx(Front.PLAIN)),
            new Workload(
                    "spring",
                    "five Spring routes",
                    "1 KiB responses through the last of five routes, with StripPrefix and AddResponseHeader. Both read"
                            + " the same file.",
                    get(Setup.FRAMEWORK_PATH),
                    Protocol.HTTP1,
                    FullLoad.CONNECTIONS,
                    Outcome.OK,
                    List.of(
                            new Entrant("reactive", Front.FRAMEWORK),
                            new Entrant(Overhead.STOCK_SPRING, Front.FRAMEWORK))),
            new Workload(
                    "handlers",
                    "five Undertow handlers",
                    "1 KiB responses past five predicated handlers, of which two match and each set a header.",
                    get(Setup.FRAMEWORK_PATH),
                    Protocol.HTTP1,
                    FullLoad.CONNECTIONS,
                    Outcome.OK,
                    List.of(
                            new Entrant("loom with handlers", "loom", Front.FRAMEWORK),
                            new Entrant("loom", Front.PLAIN))));

    /** What a proxy has before its routing. Each needs a process of its own. */
    enum Front {
        PLAIN,
        TLS,
        GRPC,
        FRAMEWORK
    }

    /** A contender behind one front, and its name in the results. */
    record Entrant(String name, String contender, Front front) {
        Entrant(String contender, Front front) {
            this(contender, contender, front);
        }

        boolean isEngine() {
            return Headgate.ENGINES.contains(contender);
        }
    }

    private static List<Entrant> besideNginx(Front front) {
        return Stream.concat(Headgate.ENGINES.stream(), Stream.of(Overhead.NGINX))
                .map(contender -> new Entrant(contender, front))
                .toList();
    }

    private static Request get(String path) {
        return Request.get(URI.create(path));
    }
}
