package headgate.redis;

import static org.assertj.core.api.Assertions.assertThat;

import headgate.limits.LeaseStore;
import headgate.limits.internal.fleet.RateStore;
import headgate.limits.internal.fleet.RateStore.Spending;
import io.lettuce.core.RedisClient;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("redis")
class SpendScriptTest {
    private static final double ONE_A_DAY = 1.0 / 86_400;

    private static List<Long> spend(LeaseStore member, Spending... batch) {
        return ((RateStore) member).spend(List.of(batch)).toCompletableFuture().join();
    }

    private static Spending of(String key, long tokens) {
        return new Spending("log in", key, tokens, 0, ONE_A_DAY, 5);
    }

    @Test
    void membersDrawOnOneBucketForEachKey() throws Exception {
        try (RedisServer server = new RedisServer();
                RedisClient admin = RedisClient.create(server.url());
                LeaseStore a = new RedisStoreProvider().open(URI.create(server.url()), "shop");
                LeaseStore b = new RedisStoreProvider().open(URI.create(server.url()), "shop")) {
            assertThat(spend(a, of("x", 3), of("y", 1))).containsExactly(2L, 4L);
            assertThat(spend(b, of("x", 4))).containsExactly(-2L);
            long twoDays = Duration.ofDays(2).toNanos();
            assertThat(spend(b, new Spending("log in", "steady", 6, twoDays, ONE_A_DAY, 5)))
                    .containsExactly(1L);

            var redis = admin.connect().sync();
            assertThat(Duration.ofSeconds(redis.ttl("headgate:shop:rate:log+in:x")))
                    .isBetween(Duration.ofDays(6), Duration.ofDays(7).plusSeconds(1));
            redis.hset("headgate:shop:rate:log+in", "new", "100000");
            assertThat(spend(a, of("one too many", 1), of("y", 1))).containsExactly(4L, 3L);
            assertThat(redis.dbsize()).isEqualTo(4);
        }
    }
}
