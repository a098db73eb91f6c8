package headgate.reactive;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import headgate.reactive.boot.GatewayApplication;
import java.net.http.HttpRequest;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.web.server.WebFilter;
import reactor.core.publisher.Mono;

class FilterDrainTest {
    private static final CompletableFuture<Void> ENTERED = new CompletableFuture<>();
    private static final CompletableFuture<Void> RELEASED = new CompletableFuture<>();

    @Configuration(proxyBeanMethods = false)
    static class Holding {
        @Bean
        WebFilter hold() {
            return (exchange, chain) -> {
                ENTERED.complete(null);
                return Mono.fromFuture(RELEASED).then(chain.filter(exchange));
            };
        }
    }

    @Test
    void drainServesARequestThatIsInAFilter(@TempDir Path folder) throws Exception {
        try (SpringRig rig = new SpringRig()) {
            rig.start(
                    rig.file(folder, "drain: {delay: 0, timeout: 5m}"),
                    Map.of(GatewayApplication.SOURCES, Holding.class.getName()));
            var response = rig.send("POST", "/held", HttpRequest.BodyPublishers.ofString("order"));
            ENTERED.get(1, TimeUnit.MINUTES);

            CompletableFuture<Void> drained =
                    CompletableFuture.runAsync(rig.running()::drain, Thread.ofPlatform()::start);
            await().atMost(Duration.ofMinutes(1))
                    .until(() -> rig.running().gateway().traffic().arrival().tooLate());
            assertThatThrownBy(() -> drained.get(500, TimeUnit.MILLISECONDS)).isInstanceOf(TimeoutException.class);

            RELEASED.complete(null);
            assertThat(response.join().body()).isEqualTo("/held null order");
            drained.get(1, TimeUnit.MINUTES);
        }
    }
}
