package headgate.contract;

import static headgate.contract.harness.Http.CHUNKED;
import static headgate.contract.harness.Http.chunk;
import static headgate.contract.harness.Http.noise;
import static headgate.contract.harness.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import headgate.contract.harness.Exchange;
import headgate.contract.harness.Http;
import headgate.contract.harness.Http2Client;
import headgate.contract.harness.TlsContract;
import org.junit.jupiter.api.Test;

/** An upload that is reset, by either side, costs the other streams of its connection nothing. */
class Http2ResetTest extends TlsContract {
    private static final String FRAME = noise(16_000);

    @Test
    void bodyThatCrossesOurResetSparesTheConnection() {
        startWithTls();
        Http2Client client = connectWithHttp2();
        var upload = client.begin("POST", "/").send("first");
        Exchange exchange = server.take().send(Http.status(200, CHUNKED) + chunk("part"));
        upload.awaitBody(4);
        exchange.wire().close();
        upload.response().assertCut();

        upload.send(FRAME).end("last");
        var next = client.get("/");
        server.take().ok("served");
        next.response().assertOk("served");
    }

    @Test
    void cancelledUploadsGiveTheirWindowBack() {
        startWithTls(ONE_PERMIT, "pools.app.limit.queue: {size: 10, timeout: 1m}");
        Http2Client client = connectWithHttp2();
        var holder = client.get("/");
        Exchange held = server.take();
        for (int i = 0; i < 100; i++) {
            var upload = client.begin("POST", "/");
            awaitQueued(1);
            eventually(() -> {
                client.sync();
                assertThat(client.connectionWindow()).isGreaterThanOrEqualTo(2L * FRAME.length());
            });
            for (int frames = 0; frames < 4 && client.connectionWindow() >= FRAME.length(); frames++) {
                upload.send(FRAME);
            }
            upload.reset();
            awaitQueued(0);
        }
        held.ok("served");
        holder.response().assertOk("served");
    }
}
