package headgate.perf.rig;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assumptions.assumeThat;
import static org.awaitility.Awaitility.await;

import headgate.perf.load.Arrivals;
import headgate.perf.load.Capacity;
import headgate.perf.load.LimitedService;
import headgate.perf.load.OpenLoop;
import headgate.perf.load.Outcome;
import headgate.perf.load.Tally;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class RigTest {
    @Test
    void closingTheLabEndsEvenAProcessThatIgnoresBeingAsked() throws Exception {
        Lab lab = new Lab();
        Child child = lab.start("stubborn", List.of("sh", "-c", "trap '' TERM; : >ready; read never"), Map.of());
        child.await(() -> lab.folder().resolve("ready").toFile().exists());

        lab.close();

        assertThat(child.usage().process().isAlive()).isFalse();
        assertThat(lab.folder()).doesNotExist();
        assertThatThrownBy(() -> lab.start("late", List.of("true"), Map.of())).hasMessage("the run was stopped");
    }

    @Test
    void aProcessThatEndsEarlyIsReportedWithItsOutput() throws Exception {
        try (Lab lab = new Lab()) {
            Child child = lab.start("proxy", List.of("sh", "-c", "echo port in use; exit 3"), Map.of());

            assertThatThrownBy(() -> child.await(() -> false)).hasMessage("proxy ended with status 3:\nport in use");
        }
    }

    /** It shares Headgate's class path, where a second logging library is enough to stop it. */
    @Test
    void stockSpringCloudGatewayProxies() throws Exception {
        try (Lab lab = new Lab();
                LimitedService service = LimitedService.start(Capacity.UNLIMITED);
                Proxy proxy = Contender.all().getLast().start(lab, Setup.plain(service.uri()))) {
            assertThat(Probe.get(proxy.uri().resolve("/large"))).hasSize(1024 * 1024);
        }
    }

    @ParameterizedTest
    @EnumSource
    void aRivalHoldsEachGateToItsOwnLimit(FixedLimits rival) throws Exception {
        assumeThat(Programs.onPath(rival.label())).isPresent();
        Capacity stuck = Capacity.unlimited(Duration.ofHours(1));
        Tally tally = new Tally();
        try (Lab lab = new Lab();
                LimitedService full = LimitedService.start(stuck);
                LimitedService free = LimitedService.start(Capacity.UNLIMITED);
                Proxy proxy = rival.start(
                        lab,
                        List.of(
                                new FixedLimits.Gate("a-2", full.uri(), 2, false),
                                new FixedLimits.Gate("a-20", free.uri(), 1, false)));
                OpenLoop _ = OpenLoop.start(
                        proxy.uri().resolve("/a-2/small"),
                        Arrivals.even(_ -> 100, Duration.ofMillis(55)),
                        Duration.ofMinutes(1),
                        tally)) {
            await().atMost(Duration.ofMinutes(1))
                    .until(() -> tally.count(Outcome.REFUSED) == 3 && full.inFlight() == 2);

            assertThat(Probe.get(proxy.uri().resolve("/a-20/small"))).hasSize(1024);
        }
    }

    @Test
    void nginxHasAWorkerForEachCoreAndLeavesNoneBehind() throws Exception {
        assumeThat(Programs.onPath("nginx")).isPresent();
        List<ProcessHandle> workers;
        try (Lab lab = new Lab();
                LimitedService service = LimitedService.instant(2);
                Proxy proxy = NativeBaseline.NGINX.start(lab, new Setup(service.uri(), 2, Optional.empty(), false))) {
            assertThat(Probe.get(proxy.uri())).hasSize(1024);
            workers = await().until(() -> proxy.child().usage().workers(), found -> found.size() == 2);
        }
        await().until(() -> workers.stream().noneMatch(ProcessHandle::isAlive));
    }

    @Test
    void readsAListOfCores() {
        assertThat(Pinning.parse("0-2,5,8-9")).containsExactly(0, 1, 2, 5, 8, 9);
    }
}
