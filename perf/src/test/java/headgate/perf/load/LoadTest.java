package headgate.perf.load;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.BufferedReader;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LoadTest {
    private static final Duration PATIENT = Duration.ofMinutes(1);
    private static final Capacity STUCK = new Capacity(2, Duration.ofHours(1), 0);

    private final Tally tally = new Tally();

    @Test
    void anOpenLoopKeepsSendingToAServiceThatAnswersNothing() {
        try (LimitedService service = LimitedService.start(STUCK);
                OpenLoop _ = OpenLoop.start(service.uri(), requests(20), PATIENT, tally)) {
            await().atMost(PATIENT).until(() -> service.inFlight() == 20);

            service.dropBacklog();

            await().atMost(PATIENT).until(() -> tally.count(Outcome.REFUSED) == 18);
            assertThat(service.inFlight()).isEqualTo(2);
        }
    }

    @Test
    void grpcCallsAreJudgedByTheirStatus() {
        try (LimitedService service = LimitedService.start(STUCK)) {
            Target target = new Target(service.uri(), List.of(Grpc.call(PATIENT)), Protocol.HTTP2, Optional.empty());
            try (OpenLoop _ = OpenLoop.start(new LoadThread("load"), target, requests(10), PATIENT, tally)) {
                await().atMost(PATIENT).until(() -> service.inFlight() == 10);
                service.dropBacklog();
                await().atMost(PATIENT).until(() -> tally.count(Outcome.REFUSED) == 8);
            }
            service.resize(Capacity.UNLIMITED);
            try (OpenLoop _ = OpenLoop.start(new LoadThread("load"), target, requests(10), PATIENT, tally)) {
                await().atMost(PATIENT).until(() -> tally.count(Outcome.OK) == 10);
            }
        }
    }

    @Test
    void moreWorkersTakeUpTheBacklog() {
        try (LimitedService service = LimitedService.start(STUCK);
                OpenLoop _ = OpenLoop.start(service.uri(), requests(10), PATIENT, tally)) {
            await().atMost(PATIENT).until(() -> service.inFlight() == 10);

            service.resize(new Capacity(3, Duration.ofMillis(1), 0));

            await().atMost(PATIENT).until(() -> tally.count(Outcome.OK) == 8);
        }
    }

    @Test
    void clientsGiveUpAtTheDeadlineAndCountInTheLatency() throws Exception {
        try (LimitedService service = LimitedService.start(STUCK);
                OpenLoop load = OpenLoop.start(service.uri(), requests(5), Duration.ofMillis(50), tally)) {
            load.await();
        }
        assertThat(tally.count(Outcome.LATE)).isEqualTo(5);
        assertThat(tally.millisAt(0)).isGreaterThanOrEqualTo(49.9);
    }

    @Test
    void aStalledGeneratorHidesNoLatency() throws Exception {
        AtomicBoolean stalled = new AtomicBoolean();
        // The rate is read on the generator's thread, so this stalls it past every request's due time.
        Arrivals arrivals = Arrivals.even(
                _ -> {
                    long until = System.nanoTime() + (stalled.getAndSet(true) ? 0 : 200_000_000);
                    while (System.nanoTime() < until) {
                        Thread.onSpinWait();
                    }
                    return 1000;
                },
                Duration.ofNanos(10_500_000));
        try (LimitedService service = LimitedService.start(Capacity.UNLIMITED);
                OpenLoop load = OpenLoop.start(service.uri(), arrivals, PATIENT, tally)) {
            load.await();
            assertThat(load.lagMillis()).isGreaterThan(180);
        }
        assertThat(tally.count(Outcome.OK)).isEqualTo(10);
        assertThat(tally.millisAt(0)).isGreaterThan(180);
    }

    @Test
    void aClosedLoopKeepsItsNumberInFlight() {
        try (LimitedService service = LimitedService.start(Capacity.unlimited(Duration.ofMillis(1)));
                ClosedLoop _ = ClosedLoop.start(new Target(service.uri().resolve("/large")), 4, tally)) {
            await().atMost(PATIENT).until(() -> tally.count(Outcome.OK) > 20);
            assertThat(service.inFlight()).isLessThanOrEqualTo(4);
            assertThat(tally.count(Outcome.FAILED)).isZero();
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '>', textBlock = """
            HTTP/1.1 200 OK|Content-Length: 2||ok > OK
            HTTP/1.1 200 OK|Transfer-Encoding: chunked||2|ok|0|| > OK
            HTTP/1.0 200 OK||until the end > OK
            HTTP/1.1 103 Early Hints||HTTP/1.1 503 Busy|Content-Length: 0|| > REFUSED
            HTTP/1.1 429 Slow down|Content-Length: 0|| > REFUSED
            HTTP/1.1 502 Bad Gateway|Content-Length: 0|| > FAILED
            HTTP/1.1 200 OK|Content-Length: 9||cut > FAILED
            HTTP/1.1 200 OK|Transfer-Encoding: chunked||2|ok| > FAILED
            nonsense|| > FAILED
            """)
    void onlyAWholeGoodAnswerCounts(String answer, Outcome expected) throws Exception {
        var outcomes = new ConcurrentLinkedQueue<Outcome>();
        try (ServerSocket server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
                OpenLoop load = OpenLoop.start(
                        URI.create("http://127.0.0.1:" + server.getLocalPort() + "/a%20b?c=d"),
                        requests(1),
                        PATIENT,
                        (_, _, outcome) -> outcomes.add(outcome))) {
            try (Socket client = server.accept()) {
                var head = new BufferedReader(new InputStreamReader(client.getInputStream(), StandardCharsets.UTF_8));
                assertThat(head.readLine()).isEqualTo("GET /a%20b?c=d HTTP/1.1");
                client.getOutputStream().write(answer.replace("|", "\r\n").getBytes(StandardCharsets.UTF_8));
            }
            load.await();
        }
        assertThat(outcomes).containsExactly(expected);
    }

    @Test
    void aMixIsSentByItsWeights() {
        Target target = new Target(
                URI.create("http://127.0.0.1:1"),
                List.of(new Request("GET", "/", List.of(), "", 9), new Request("PUT", "/", List.of(), "", 1)));

        assertThat(Stream.generate(target::next)
                        .limit(100)
                        .filter(next -> next.request().method().equals("PUT")))
                .hasSizeBetween(9, 11);
    }

    @Test
    void theAnswerToAHeadEndsWithItsHead() {
        try (LimitedService service = LimitedService.start(Capacity.UNLIMITED)) {
            Target target = new Target(service.uri(), List.of(new Request("HEAD", "/", List.of(), "", 1)));

            assertThat(OneRequest.failure(target, PATIENT)).isEmpty();
        }
    }

    @Test
    void aTokenStreamGetsItsHeadBeforeAWorkerAndItsTokensAfter() throws Exception {
        try (LimitedService service = LimitedService.start(STUCK);
                OpenLoop _ = OpenLoop.start(service.uri(), requests(2), PATIENT, tally)) {
            await().atMost(PATIENT).until(() -> service.inFlight() == 2);

            try (InputStream stream =
                    service.uri().resolve(Work.TOKENS.path()).toURL().openStream()) {
                service.resize(new Capacity(3, Duration.ofMillis(10), 0));

                assertThat(stream).hasContent("data: token\n\n".repeat(10));
            }
        }
    }

    @Test
    void http2ToAServerThatCannotSpeakItFails() throws Exception {
        try (ServerSocket server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            URI uri = URI.create("http://127.0.0.1:" + server.getLocalPort());
            Target target = new Target(uri, List.of(Request.get(uri)), Protocol.HTTP2, Optional.empty());
            try (OpenLoop load = OpenLoop.start(new LoadThread("load"), target, requests(1), PATIENT, tally);
                    Socket client = server.accept()) {
                client.getOutputStream().write("HTTP/1.1 400 Bad Request\r\n\r\n".getBytes(StandardCharsets.UTF_8));
                load.await();
            }
        }
        assertThat(tally.count(Outcome.FAILED)).isEqualTo(1);
    }

    private static Arrivals requests(int count) {
        return Arrivals.even(_ -> 1000, Duration.ofMillis(count).plusNanos(500_000));
    }
}
