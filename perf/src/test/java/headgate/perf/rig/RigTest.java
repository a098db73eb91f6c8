package headgate.perf.rig;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import headgate.perf.load.Capacity;
import headgate.perf.load.LimitedService;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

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
                Proxy proxy = Contender.all().getLast().start(lab, service.uri())) {
            assertThat(Probe.get(proxy.uri().resolve("/large"))).hasSize(1024 * 1024);
        }
    }

    @Test
    void readsAListOfCores() {
        assertThat(Pinning.parse("0-2,5,8-9")).containsExactly(0, 1, 2, 5, 8, 9);
    }
}
