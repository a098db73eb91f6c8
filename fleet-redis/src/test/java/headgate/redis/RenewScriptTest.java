package headgate.redis;

import static org.assertj.core.api.Assertions.assertThat;

import headgate.limits.LeaseStore.Claim;
import headgate.limits.LeaseStore.Grant;
import io.lettuce.core.RedisClient;
import io.lettuce.core.api.StatefulRedisConnection;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The script on a real server, but on a clock that the test moves. */
@Tag("redis")
class RenewScriptTest {
    private static final RenewScript SCRIPT = new RenewScript(RenewScript.bundled()
            .script()
            .source()
            .replace("redis.call('TIME')", "{1800000000, redis.call('GET', 'now')}")
            .replace("redis.call('PEXPIRE'", "-- "));

    private static RedisServer server;
    private static RedisClient client;
    private static StatefulRedisConnection<String, String> redis;

    private long nowMillis;
    private int limit = 12;
    private int ids;

    /** A member whose calls end as soon as its lease shrinks. */
    private final class Member {
        final String id = "m" + ids++;
        int need;
        int permits;
        long epoch;

        Member(int need) {
            this.need = need;
        }

        Grant renew() {
            return renew(need, permits);
        }

        Grant renew(int want, int using) {
            Claim claim = new Claim("app", id, limit, need, want, using, epoch);
            Grant grant = SCRIPT.run(redis.async(), "app", claim)
                    .toCompletableFuture()
                    .join();
            permits = grant.permits();
            epoch = grant.epoch();
            return grant;
        }
    }

    @BeforeAll
    static void connect() throws IOException {
        server = new RedisServer();
        client = RedisClient.create(server.url());
        redis = client.connect();
    }

    @AfterAll
    static void disconnect() {
        client.close();
        server.close();
    }

    @BeforeEach
    void startEmpty() {
        redis.sync().flushall();
        pass(1);
    }

    @Test
    void busyMembersShareWhatModestOnesLeave() {
        assertThat(settle(members(12, 12, 12))).containsExactly(4, 4, 4);
        startEmpty();
        assertThat(settle(members(12, 2, 12, 0))).containsExactly(5, 2, 5, 0);
        startEmpty();
        assertThat(settle(members(12, 12, 12, 12, 12))).containsExactly(3, 3, 2, 2, 2);
    }

    @Test
    void permitsMoveOnlyOnceTheirCallsHaveEnded() {
        Member first = new Member(12);
        Member second = new Member(12);
        assertThat(first.renew().permits()).isEqualTo(12);
        assertThat(second.renew().permits()).isZero();
        assertThat(first.renew(12, 12).permits()).isEqualTo(6);
        assertThat(second.renew().permits()).isZero();
        first.renew(12, 8);
        assertThat(second.renew().permits()).isEqualTo(4);
    }

    @Test
    void aDeadMembersLeaseLapsesAfterSixSeconds() {
        new Member(12).renew();
        Member survivor = new Member(12);
        pass(5999);
        assertThat(survivor.renew().permits()).isZero();
        pass(1);
        assertThat(survivor.renew().permits()).isEqualTo(12);
    }

    @Test
    void sparePermitsAreGivenOnlyWhilePlentiful() {
        limit = 100;
        Member modest = new Member(10);
        assertThat(modest.renew(15, 0))
                .extracting(Grant::permits, Grant::contended)
                .containsExactly(15, false);
        new Member(100).renew();
        assertThat(modest.renew(15, 15))
                .extracting(Grant::permits, Grant::contended)
                .containsExactly(10, true);
    }

    @Test
    void withFewerPermitsThanMembersAllGetATurn() {
        limit = 2;
        List<Member> fleet = members(2, 2, 2, 2, 2, 2);
        Set<Member> served = new HashSet<>();
        for (int i = 0; i < 5; i++) {
            settle(fleet);
            fleet.stream().filter(member -> member.permits > 0).forEach(served::add);
            pass(1000);
        }
        assertThat(served).hasSize(6);
    }

    @Test
    void afterLosingItsDataTheStoreGrantsNothingUntilAllHaveHadTimeToReport() {
        List<Member> fleet = members(12, 12);
        settle(fleet);
        startEmpty();

        assertThat(fleet.getFirst().renew().recovering()).isTrue();
        assertThat(new Member(0).renew().recovering()).isTrue();
        assertThat(fleet.getLast().renew(12, 9).recovering()).isTrue();
        pass(2500);
        assertThat(fleet.getFirst().renew())
                .extracting(Grant::permits, Grant::recovering)
                .containsExactly(3, false);
    }

    @ParameterizedTest
    @ValueSource(ints = {3, 60})
    void theFleetNeverExceedsItsLimitAndEndsUpEven(int size) {
        limit = 3 * size;
        Random random = new Random(size);
        List<Member> fleet = members(new int[size]);
        for (int i = 0; i < 1500; i++) {
            Member member = fleet.get(random.nextInt(size));
            member.need = random.nextBoolean() ? random.nextInt(3) : random.nextInt(limit + 1);
            member.renew(member.need == 0 ? 0 : limit, member.permits);
            assertWithinLimit(fleet);
            pass(random.nextInt(3));
        }
        fleet.forEach(member -> member.need = limit);
        assertThat(settle(fleet)).containsOnly(3);
    }

    private List<Member> members(int... needs) {
        return IntStream.of(needs).mapToObj(Member::new).toList();
    }

    private List<Integer> settle(List<Member> fleet) {
        for (int round = 0; round < 5; round++) {
            for (Member member : fleet) {
                member.renew();
                assertWithinLimit(fleet);
                pass(1);
            }
        }
        List<Integer> permits = new ArrayList<>();
        fleet.forEach(member -> permits.add(member.permits));
        return permits;
    }

    private void assertWithinLimit(List<Member> fleet) {
        assertThat(fleet.stream().mapToInt(member -> member.permits).sum()).isLessThanOrEqualTo(limit);
    }

    private void pass(long millis) {
        nowMillis += millis;
        redis.sync().set("now", Long.toString(nowMillis * 1000));
    }
}
