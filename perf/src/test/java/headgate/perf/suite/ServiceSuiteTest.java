package headgate.perf.suite;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpServer;
import headgate.perf.load.Request;
import headgate.perf.results.Service;
import headgate.perf.rig.Lab;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.Writer;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntUnaryOperator;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** With no engine, so only the ramp runs. The cli's tests run the trials. */
class ServiceSuiteTest {
    private final HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    private final AtomicInteger seen = new AtomicInteger();
    private final Lab lab = new Lab();

    ServiceSuiteTest() throws IOException {}

    @AfterEach
    void stop() {
        server.stop(0);
        lab.close();
    }

    @Test
    void aServiceThatRefusesTheRequestGetsNoLoad() {
        assertThatThrownBy(() -> measure(_ -> 401))
                .hasMessageEndingWith("no load was sent: the answer had status 401")
                .hasMessageNotContaining("secret");
        assertThat(seen).hasValue(1);
    }

    @Test
    void aServiceThatDiesEndsTheRunWithTheCause() {
        assertThatThrownBy(() -> measure(number -> {
                    if (number == 15) {
                        Thread.startVirtualThread(() -> server.stop(0));
                    }
                    return number < 15 ? 204 : 500;
                }))
                .hasMessageContainingAll("stopped answering (", "): Connection refused");
    }

    @Test
    void aServiceThatLivesOnWithOnlyErrorsEndsTheRunToo() {
        assertThatThrownBy(() -> measure(number -> number < 15 ? 204 : 500))
                .hasMessageContainingAll("stopped answering (", "status 500");
    }

    @Test
    void aColdStartIsInNoStepOfTheRamp() throws Exception {
        Service service = measure(number -> number == 1 || number > 5 ? 204 : 503);

        assertThat(service.ramp()).extracting(Service.Step::rate).containsExactly(100.0);
    }

    /** The ramp has one step, of about ten requests. */
    private Service measure(IntUnaryOperator statusByNumber) throws Exception {
        server.createContext("/", exchange -> {
            exchange.sendResponseHeaders(statusByNumber.applyAsInt(seen.incrementAndGet()), -1);
            exchange.close();
        });
        server.start();
        URI origin = URI.create("http://127.0.0.1:" + server.getAddress().getPort());
        UsersService service =
                new UsersService(origin, List.of(Request.get(origin.resolve("/?key=secret"))), Duration.ofMinutes(1));
        Progress unseen = new Progress(new PrintWriter(Writer.nullWriter()), Duration.ZERO, () -> 0);
        return new ServiceSuite(service, 100, Duration.ofMillis(2500)).run(new Bench(lab, unseen, _ -> false));
    }
}
