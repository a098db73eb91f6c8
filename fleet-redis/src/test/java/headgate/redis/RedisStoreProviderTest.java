package headgate.redis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.awaitility.Awaitility.await;

import headgate.limits.LeaseStore;
import headgate.limits.LeaseStoreProvider;
import headgate.limits.LimitSpec;
import headgate.limits.Limiter;
import headgate.limits.Policy;
import headgate.limits.Scope;
import io.lettuce.core.RedisURI;
import java.net.URI;
import java.time.Duration;
import java.util.ServiceLoader;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RedisStoreProviderTest {
    @ParameterizedTest
    @ValueSource(strings = {"rediss", "REDISS", "valkeys"})
    void theUrlCarriesTlsCredentialsAndDatabase(String scheme) {
        RedisURI address = RedisStoreProvider.address(URI.create(scheme + "://ops:p%40ss@store.example:6380/2"));
        assertThat(address.isSsl()).isTrue();
        assertThat(address.isVerifyPeer()).isTrue();
        assertThat(address.getHost() + ":" + address.getPort() + "/" + address.getDatabase())
                .isEqualTo("store.example:6380/2");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"http://:secret@store.example", "redis://:secret@store.example/x", "secret", "redis:secret"})
    void aBadUrlIsExplainedButNotRepeated(String url) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> RedisStoreProvider.address(URI.create(url)))
                .withMessageContaining("redis://")
                .withMessageNotContaining("secret")
                .withNoCause();
    }

    @Test
    void aStoreThatIsAwayFromTheStartMeansTheFallback() throws Exception {
        LeaseStoreProvider provider =
                ServiceLoader.load(LeaseStoreProvider.class).findFirst().orElseThrow();
        LimitSpec spec = LimitSpec.builder(Policy.BULKHEAD)
                .maxConcurrent(12)
                .scope(Scope.FLEET)
                .fallbackConcurrent(4)
                .build();
        try (LeaseStore store = provider.open(URI.create("redis://127.0.0.1:" + RedisServer.freePort()), "test");
                Limiter limiter = Limiter.builder(spec).store(store).build()) {
            await().atMost(Duration.ofSeconds(60)).until(() -> limiter.status().limit() == 4);
            assertThat(limiter.status().fleet().connected()).isFalse();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"shop_store", "shop_store_1.internal", "store.1st", "[::1]"})
    void anyHostKeepsItsPortAndCredentials(String host) {
        RedisURI address = RedisStoreProvider.address(URI.create("redis://ops:p%40ss@" + host + ":6380/2"));
        assertThat(address.getHost() + ":" + address.getPort() + "/" + address.getDatabase())
                .isEqualTo(host + ":6380/2");
        var credentials = address.getCredentialsProvider().resolveCredentials().block();
        assertThat(credentials.getUsername() + " " + new String(credentials.getPassword()))
                .isEqualTo("ops p@ss");
    }
}
