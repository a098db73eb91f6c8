package headgate.contract;

import headgate.contract.harness.Exchange;
import headgate.contract.harness.Http2Client;
import headgate.contract.harness.TlsContract;
import headgate.core.http.WireLimits;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Refusing some streams of a connection costs those that were admitted nothing. */
class Http2SheddingTest extends TlsContract {
    @Test
    void bodiesOfRefusedUploadsSpareTheAdmittedRequest() {
        startWithTls("pools.app.limit: {policy: bulkhead, max-concurrent: 1}");
        Http2Client client = connectWithHttp2();
        var order = client.begin("POST", "/order").end("tea");
        Exchange held = server.take("/order");
        for (int i = 0; i < WireLimits.MAX_RESETS + 50; i++) {
            var upload = client.begin("PUT", "/photo", "content-length: 1000000");
            upload.response().assertOwn(503, "limit-reached");
            // These were on their way when the refusal was sent.
            upload.send("one").send("two").endWithTrailers("x-sum: 1");
        }
        client.sync();
        held.ok("served").request().assertBody("tea");
        order.response().assertOk("served");

        var next = client.get("/");
        server.take().ok("again");
        next.response().assertOk("again");
    }

    @Test
    void excessStreamWithABodyIsRefusedAlone() {
        startWithTls(ONE_PERMIT, "pools.app.limit.queue: {size: 1000, timeout: 5m}");
        Http2Client client = connectWithHttp2();
        var admitted = Stream.generate(() -> client.begin("POST", "/").end("tea"))
                .limit(WireLimits.MAX_STREAMS)
                .toList();
        client.begin("POST", "/excess").send("first").end("last").response().assertCut();

        admitted.forEach(_ -> server.take("/").ok("served"));
        admitted.forEach(stream -> stream.response().assertOk("served"));
    }
}
