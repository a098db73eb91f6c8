package headgate.limits.internal.calls;

import static org.assertj.core.api.Assertions.assertThat;

import headgate.limits.internal.calls.Service.Call;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** Which open calls stop counting against the limit. */
class ParkingTest {
    private static final String ITEM = "GET /items/1";

    private final Service service = new Service();

    @Test
    void aPollIsParkedOnceOthersOvertakeItAndGivesNoLatency() {
        service.answer(20, ITEM, 50);
        Call poll = service.send("GET /poll");
        service.answer(2, ITEM, 50);
        assertThat(poll.parked).isFalse();
        service.answer(3, ITEM, 50);
        assertThat(poll.parked).isTrue();

        service.pass(20_000);
        service.reports.clear();
        poll.end();
        assertThat(service.reports).isEmpty();
        assertThat(poll.timer.latencyNanos()).isEqualTo(-1);
    }

    @Test
    void aKindThatIsKnownToWaitParksAsItIsSent() {
        service.answer(20, ITEM, 50);
        List<Call> first = service.send(20, "GET /poll/");
        service.answer(6, ITEM, 50);
        assertThat(first).allMatch(call -> call.parked);
        assertThat(service.send("GET /poll/99").parked).isTrue();
        assertThat(service.send(ITEM).parked).isFalse();
    }

    @Test
    void aThinnedAnswerCountsForThoseLeftOutSoAFewStragglersDoNotMakeItsKindWait() {
        service.sampleWeight = 0;
        service.answer(20, ITEM, 1);
        assertThat(service.reports).isEmpty();

        service.sampleWeight = 16;
        service.answer(10, ITEM, 1);
        List<Call> stragglers = service.send(40, "GET /items/");
        service.answer(1, ITEM, 1);
        service.pass(90);
        service.answer(1, ITEM, 1);
        service.pass(90);
        service.answer(1, ITEM, 1);
        service.pass(90);

        assertThat(stragglers).allMatch(call -> call.parked);
        assertThat(service.send(ITEM).parked).isFalse();
    }

    @Test
    void nothingIsParkedInAStall() {
        service.answer(20, ITEM, 50);
        List<Call> stuck = service.send(20, "GET /items/");
        service.pass(300);
        Call unknown = service.send("GET /other");
        for (int second = 0; second < 30; second++) {
            service.pass(1000);
        }
        assertThat(stuck).noneMatch(call -> call.parked);
        assertThat(unknown.parked).isFalse();
    }

    @Test
    void aServiceThatHasNeverAnsweredHasNothingParked() {
        List<Call> calls = service.send(20, "GET /items/");
        service.pass(60_000);
        assertThat(calls).noneMatch(call -> call.parked);
    }

    @Test
    void workThatQueuesIsNotParkedForPingsThatSkipTheQueue() {
        service.answer(200, ITEM, 50);
        service.answer(20, "GET /ping", 1);
        Call queued = service.send(ITEM);
        for (int second = 0; second < 10; second++) {
            service.answer(2, "GET /ping", 1);
            service.pass(1000);
        }
        assertThat(queued.parked).isFalse();
    }

    @Test
    void slowCallsThatWaitForEachOtherCountAgainAndTheirAnswersAreReported() {
        service.answer(60, "GET /ping", 1);
        List<Call> renders = new ArrayList<>();
        for (int i = 0; i < 60; i++) {
            renders.add(service.send("GET /render/" + i));
            service.answer(3, "GET /ping", 1);
            service.pass(100);
        }
        assertThat(renders).allMatch(call -> call.parked);

        for (Call render : renders.subList(0, 20)) {
            service.pass(3000);
            render.end();
        }
        assertThat(renders.subList(20, 60)).noneMatch(call -> call.parked);
        assertThat(service.newScales).isEqualTo(1);
        assertThat(service.reports)
                .filteredOn(report -> report.latency() > 3000)
                .hasSizeGreaterThanOrEqualTo(12);
    }

    @Test
    void pollsThatGrowFewerAreNotTakenForAQueue() {
        Random random = new Random(1);
        Map<Integer, List<Call>> endingAt = new HashMap<>();
        service.answer(20, ITEM, 50);
        for (int tick = 0; tick < 1200; tick++) {
            int arrivals = tick < 400 ? 2 : tick % 2;
            for (Call poll : service.send(arrivals, "GET /poll/")) {
                endingAt.computeIfAbsent(tick + 20 + random.nextInt(360), _ -> new ArrayList<>())
                        .add(poll);
            }
            service.answer(1, ITEM, 50);
            endingAt.getOrDefault(tick, List.of()).forEach(Call::end);
        }
        assertThat(service.send("GET /poll/1").parked).isTrue();
    }

    @Test
    void aSubscriptionIsParkedEvenWithNoOtherCallsAndItsHeartbeatsLeaveItSo() {
        Call subscription = service.send("GET /events");
        subscription.flow(1, 5);
        service.pass(1000);
        assertThat(subscription.parked).isTrue();
        subscription.flow(10, 2000);
        assertThat(subscription.parked).isTrue();
    }

    @Test
    void aStreamCountsWhileItIsBusy() {
        Call stream = service.send("POST /chat");
        stream.flow(10, 100);
        assertThat(stream.parked).isFalse();
        service.pass(2000);
        assertThat(stream.parked).isTrue();
        assertThat(service.tracker.streaming()).isZero();

        stream.flow(6, 100);
        assertThat(stream.parked).isFalse();
        assertThat(service.tracker.streaming()).isEqualTo(1);
    }

    @Test
    void aFeedThatNeverEndsIsParkedForGood() {
        Call feed = service.send("GET /ticker");
        feed.flow(95, 100);
        assertThat(feed.parked).isFalse();
        feed.flow(15, 100);
        assertThat(feed.parked).isTrue();
        feed.flow(100, 100);
        assertThat(feed.parked).isTrue();
    }

    @Test
    void aKeptPermitIsNeverParked() {
        Call kept = service.send("GET /events");
        kept.timer.keepPermit();
        kept.flow(1, 5);
        service.pass(60_000);
        assertThat(kept.parked).isFalse();
    }

    @Test
    void anIdleUploadIsParkedUntilItIsWhole() {
        Call upload = service.begin("PUT /file");
        service.pass(1000);
        assertThat(upload.parked).isTrue();
        upload.timer.sent();
        assertThat(upload.parked).isFalse();
    }
}
