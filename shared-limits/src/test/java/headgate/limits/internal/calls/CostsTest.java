package headgate.limits.internal.calls;

import static org.assertj.core.api.Assertions.assertThat;

import headgate.limits.internal.calls.Service.Report;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** Calls of unlike cost are reported on one scale. */
class CostsTest {
    private static final String CHEAP = "GET /orders/17";
    private static final String COSTLY = "GET /orders/17/invoice";

    private final Service service = new Service();

    private void mix(int rounds, int cheapEach, long cheap, long costly) {
        for (int i = 0; i < rounds; i++) {
            service.answer(cheapEach, CHEAP, cheap);
            service.answer(1, COSTLY, costly);
        }
    }

    @Test
    void moreCostlyCallsAreNotASlowerService() {
        mix(40, 20, 20, 200);
        service.reports.clear();
        mix(40, 2, 20, 200);
        assertThat(service.reports).hasSize(120).allMatch(report -> report.latency() == 20);
        assertThat(service.lastReport().held()).isEqualTo(200);
    }

    @Test
    void aServiceThatSlowsShowsInEveryKind() {
        mix(40, 20, 20, 200);
        service.reports.clear();
        service.shedding = true;
        mix(10, 2, 40, 400);
        assertThat(service.reports).hasSize(30).allMatch(report -> report.latency() == 40);
    }

    @Test
    void aNewKindIsLeftOutUntilItsCostIsKnown() {
        service.answer(60, CHEAP, 20);
        service.reports.clear();
        mix(4, 3, 20, 200);
        assertThat(service.reports).extracting(Report::held).containsOnly(20L);
        mix(16, 3, 20, 200);
        assertThat(service.reports).extracting(Report::latency).containsOnly(20L);
        assertThat(service.lastReport().held()).isEqualTo(200);
    }

    @Test
    void manyQuickPingsDoNotHideAQueue() {
        for (int i = 0; i < 60; i++) {
            service.answer(1, COSTLY, 200);
            service.answer(3, "GET /ping", 1);
        }
        service.reports.clear();
        service.shedding = true;
        for (int i = 0; i < 10; i++) {
            service.answer(1, COSTLY, 600);
            service.answer(3, "GET /ping", 1);
        }
        assertThat(service.reports).extracting(Report::held).hasSize(10).containsOnly(600L);
    }

    @Test
    void thePolicyIsToldWhenAnotherKindSetsTheScale() {
        service.answer(60, CHEAP, 20);
        assertThat(service.newScales).isZero();
        service.answer(300, COSTLY, 200);
        assertThat(service.newScales).isEqualTo(1);
        assertThat(service.lastReport().latency()).isEqualTo(200);
    }

    @Test
    void inventedPathsNeitherChangeTheLatencyNorDisplaceAKind() {
        mix(40, 20, 20, 200);
        service.reports.clear();
        Random random = new Random(1);
        for (int i = 0; i < 500; i++) {
            service.answer(8, "GET /x" + random.nextInt(200) + "/y" + random.nextInt(200), 1);
            mix(1, 4, 20, 200);
        }
        assertThat(service.reports).allMatch(report -> report.latency() == 20);
        assertThat(service.newScales).isZero();
    }
}
