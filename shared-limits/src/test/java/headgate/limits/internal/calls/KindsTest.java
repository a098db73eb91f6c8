package headgate.limits.internal.calls;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.Random;
import java.util.UUID;
import org.junit.jupiter.api.Test;

class KindsTest {
    private final Kinds kinds = new Kinds(0);
    private final Random random = new Random(1);
    private long now;

    private Kind learned(String name) {
        for (int i = 0; i < 8; i++) {
            kinds.of(name, now);
        }
        return kinds.of(name, now);
    }

    private void invent(int names) {
        for (int i = 0; i < names; i++) {
            learned("GET /a" + random.nextInt(5000) + "/b" + random.nextInt(5000));
        }
    }

    @Test
    void numbersAndWordsThatDoNotRecurAreAlike() {
        Kind order = learned("GET /orders/1");
        assertThat(kinds.of("GET /orders/982734", now)).isSameAs(order);
        assertThat(kinds.of("GET /orders/" + new UUID(random.nextLong(), random.nextLong()), now))
                .isSameAs(order);
    }

    @Test
    void methodsRecurringWordsAndQueriesTellKindsApart() {
        assertThat(new Kind[] {
                    learned("GET /orders/1"),
                    learned("PUT /orders/1"),
                    learned("GET /orders/1/invoice"),
                    learned("GET /orders/1?watch=true"),
                    learned("GET /users/1")
                })
                .doesNotHaveDuplicates();
    }

    @Test
    void inventedNamesFillTheTableNoFurtherThanItsBoundAndDisplaceNothing() {
        Kind order = learned("GET /orders/1");
        invent(20_000);
        assertThat(kinds.all()).hasSizeLessThanOrEqualTo(Kinds.MAX_KINDS + 1);
        assertThat(kinds.of("GET /orders/2", now)).isSameAs(order);
    }

    @Test
    void unusedKindsMakeRoomForNewOnes() {
        Kind order = learned("GET /orders/1");
        invent(2000);
        for (int minute = 0; minute < 25; minute++) {
            now += Duration.ofMinutes(1).toNanos();
            assertThat(kinds.of("GET /orders/3", now)).isSameAs(order);
        }
        assertThat(kinds.all()).containsExactly(order);
        assertThat(learned("GET /users/1")).isNotSameAs(learned("GET /carts/1"));
    }
}
