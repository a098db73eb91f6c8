package headgate.redis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import headgate.limits.LeaseStore;
import headgate.limits.LimitSpec;
import headgate.limits.Limiter;
import headgate.limits.Policy;
import headgate.limits.Scope;
import io.lettuce.core.RedisClient;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("redis")
class AclTest {
    private static final LimitSpec SPEC = LimitSpec.builder(Policy.SEMAPHORE)
            .maxConcurrent(12)
            .queueTimeout(Duration.ofHours(1))
            .scope(Scope.FLEET)
            .fallbackConcurrent(1)
            .build();

    @Test
    void theManualsUserMayDoAllThatAGatewayDoes() throws Exception {
        Matcher rule =
                Pattern.compile("(?m)^ACL SETUSER (.*)").matcher(Files.readString(Path.of("../docs/deployment.md")));
        assertThat(rule.find()).isTrue();
        try (RedisServer server = new RedisServer(("--user " + rule.group(1)).split(" "));
                RedisClient admin = RedisClient.create(server.url())) {
            URI url = URI.create("redis://headgate:PASSWORD@127.0.0.1:" + server.port + "/1");
            try (LeaseStore store = new RedisStoreProvider().open(url, "shop");
                    Limiter limiter = Limiter.builder(SPEC).store(store).build()) {
                for (int i = 0; i < 12; i++) {
                    var _ = limiter.acquire();
                }
                await().atMost(Duration.ofSeconds(60))
                        .until(() -> limiter.status().fleet().leased() == 12);
            }
            // The client names itself to newer servers, and does without if it may not.
            assertThat(admin.connect().sync().aclLog())
                    .allMatch(denial -> denial.get("object").toString().startsWith("client"));
        }
    }
}
