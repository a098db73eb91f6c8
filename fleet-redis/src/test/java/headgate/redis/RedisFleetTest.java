package headgate.redis;

import static org.assertj.core.api.Assertions.assertThat;

import headgate.limits.LeaseStore;
import headgate.limits.LimitSpec;
import headgate.limits.Limiter;
import headgate.limits.Permit;
import headgate.limits.Policy;
import headgate.limits.Scope;
import headgate.limits.Ticket;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.Callable;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Real limiters on a real server, in real time. */
@Tag("redis")
class RedisFleetTest {
    private static final int LIMIT = 12;
    private static final int FALLBACK = 2;

    private final List<Member> members = new ArrayList<>();
    private final RedisServer server;
    private int peak;

    /** A limiter that always has more calls than the whole fleet may run. */
    private final class Member {
        final LeaseStore store;
        final Limiter limiter;
        final Deque<Ticket> waiting = new ArrayDeque<>();
        final Deque<Permit> running = new ArrayDeque<>();

        Member(String password, String namespace) {
            URI url = URI.create("redis://:" + password + "@127.0.0.1:" + server.port);
            store = new RedisStoreProvider().open(url, namespace);
            limiter = Limiter.builder(LimitSpec.builder(Policy.SEMAPHORE)
                            .maxConcurrent(LIMIT)
                            .queueTimeout(Duration.ofHours(1))
                            .scope(Scope.FLEET)
                            .fallbackConcurrent(FALLBACK)
                            .build())
                    .store(store)
                    .build();
            members.add(this);
        }

        /** Ends the running calls and makes new ones. */
        void turnOver() {
            while (!waiting.isEmpty() && waiting.peek().decision() != null) {
                running.add((Permit) waiting.remove().decision());
            }
            running.forEach(Permit::close);
            running.clear();
            while (waiting.size() + running.size() < 3 * LIMIT) {
                switch (limiter.acquire()) {
                    case Permit permit -> running.add(permit);
                    case Object ticket -> waiting.add((Ticket) ticket);
                }
            }
        }

        void leave() {
            waiting.forEach(Ticket::cancel);
            running.forEach(Permit::close);
            limiter.close();
            store.close();
        }
    }

    RedisFleetTest() throws IOException {
        server = new RedisServer("--requirepass", "p@ss");
    }

    @AfterEach
    void stop() {
        members.forEach(Member::leave);
        server.close();
    }

    @Test
    void threeMembersShareEvenlyAndOutliveTheStoreWithinTheStatedOvershoot() throws IOException {
        for (int i = 0; i < 3; i++) {
            join("shop");
        }
        runUntil(4, 4, 4);

        server.kill();
        runUntil(FALLBACK, FALLBACK, FALLBACK);
        assertThat(members).noneMatch(member -> member.limiter.status().fleet().connected());
        server.start();
        runUntil(4, 4, 4);

        assertThat(peak).isBetween(LIMIT, LIMIT + 3 * FALLBACK);
        members.removeLast().leave();
        runUntil(6, 6);
    }

    @Test
    void aMemberThatCannotReachTheStoreAddsItsFallbackAndNoMore() {
        join("shop");
        new Member("wrong", "shop");
        runUntil(LIMIT, FALLBACK);
        assertThat(peak).isEqualTo(LIMIT + FALLBACK);
    }

    @Test
    void namespacesDoNotShare() {
        join("shop");
        join("blog");
        runUntil(LIMIT, LIMIT);
    }

    private void join(String namespace) {
        Member member = new Member("p%40ss", namespace);
        eventually(() -> member.limiter.status().fleet().connected());
    }

    private void runUntil(Integer... inFlight) {
        eventually(() -> {
            members.forEach(Member::turnOver);
            List<Integer> now = members.stream()
                    .map(member -> member.limiter.status().inFlight())
                    .toList();
            peak = Math.max(peak, now.stream().mapToInt(Integer::intValue).sum());
            return now.equals(List.of(inFlight));
        });
    }

    private static void eventually(Callable<Boolean> condition) {
        Awaitility.await()
                .atMost(Duration.ofSeconds(60))
                .pollInterval(Duration.ofMillis(20))
                .pollInSameThread()
                .until(condition);
    }
}
