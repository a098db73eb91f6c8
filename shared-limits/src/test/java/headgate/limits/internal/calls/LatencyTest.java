package headgate.limits.internal.calls;

import static org.assertj.core.api.Assertions.assertThat;

import headgate.limits.Outcome;
import headgate.limits.internal.calls.Service.Call;
import headgate.limits.internal.calls.Service.Report;
import org.junit.jupiter.api.Test;

/** What one call reports as its latency. */
class LatencyTest {
    private final Service service = new Service();

    @Test
    void aPlainCallTakesUntilItsAnswer() {
        service.answer(1, "GET /", 80);
        assertThat(service.reports).containsExactly(new Report(Outcome.SUCCESS, 80, 80));
    }

    @Test
    void workAfterTheHeadIsTheLatency() {
        Call call = service.send("GET /report");
        call.flow(1, 2);
        call.flow(1, 300);
        call.end();
        assertThat(service.reports).containsExactly(new Report(Outcome.SUCCESS, 300, 302));
    }

    @Test
    void aStreamReportsItsFirstTokenOnceItFlowsAndThenNoMore() {
        Call call = service.send("POST /chat");
        call.flow(1, 1);
        call.flow(1, 400);
        call.flow(3, 100);
        assertThat(service.reports).isEmpty();
        call.flow(1, 100);
        assertThat(service.reports).extracting(Report::latency).containsExactly(400L);
        assertThat(service.tracker.streaming()).isEqualTo(1);

        call.flow(20, 100);
        call.end();
        assertThat(service.reports).hasSize(1);
        assertThat(service.tracker.streaming()).isZero();
    }

    @Test
    void aStreamIsExpectedToHoldItsPermitAsLongAsEarlierOnesDid() {
        for (int i = 0; i < 12; i++) {
            Call call = service.send("POST /chat");
            call.flow(1, 200);
            call.flow(30, 100);
            call.end();
        }
        assertThat(service.lastReport()).isEqualTo(new Report(Outcome.SUCCESS, 200, 3200));
    }

    @Test
    void aSlowReaderAddsNothing() {
        Call call = service.send("GET /file");
        call.flow(1, 40);
        call.timer.pause(true);
        service.pass(30_000);
        assertThat(call.parked).isFalse();
        call.timer.pause(false);
        call.flow(1, 1);
        call.end();
        assertThat(service.reports).containsExactly(new Report(Outcome.SUCCESS, 40, 41));
    }

    @Test
    void aSlowUploadAddsNothing() {
        Call call = service.begin("PUT /file");
        for (int piece = 0; piece < 10; piece++) {
            service.pass(700);
            call.timer.sending();
        }
        call.timer.sent();
        service.pass(30);
        call.end();
        assertThat(service.reports).containsExactly(new Report(Outcome.SUCCESS, 30, 30));
    }

    @Test
    void anAnswerToHalfARequestGivesNoLatency() {
        Call call = service.begin("PUT /file");
        service.pass(500);
        call.end();
        assertThat(service.reports).isEmpty();
        assertThat(call.timer.latencyNanos()).isEqualTo(-1);
    }

    @Test
    void onlyTheFirstEndCounts() {
        Call call = service.send("GET /");
        service.pass(5);
        call.timer.finish(Outcome.OVERLOADED);
        call.end();
        assertThat(service.reports).containsExactly(new Report(Outcome.OVERLOADED, 5, 5));
    }

    @Test
    void ourOwnDelayIsTakenOffButNeverMakesACallLookQuick() {
        service.answer(40, "GET /", 20);
        service.ownDelay = 30;
        service.answer(1, "GET /", 70);
        assertThat(service.lastReport().latency()).isEqualTo(20);
        service.answer(1, "GET /", 200);
        assertThat(service.lastReport().latency()).isEqualTo(140);
    }

    @Test
    void aDelayThatIsSmallBesideTheUsualLatencyIsIgnored() {
        service.answer(40, "GET /", 100);
        service.ownDelay = 5;
        service.answer(1, "GET /", 130);
        assertThat(service.lastReport().latency()).isEqualTo(130);
    }
}
