package headgate.contract;

import static headgate.contract.harness.Http.get;
import static org.assertj.core.api.Assertions.assertThat;

import headgate.contract.harness.Contract;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

/** Heads that one engine's parser would, left to itself, read differently from the other's. */
class RequestLineTest extends Contract {
    @TestFactory
    Stream<DynamicTest> percentSignThatStartsNoEscapeReachesTheServer() {
        start();
        return each(
                target -> assertThat(forwarded(get(target)).head().target()).isEqualTo(target),
                "/sale?off=10%",
                "/sale?like=%zebra&a=%4");
    }

    @Test
    void blanksWithinAValueAreKept() {
        start();
        assertThat(forwarded(get("/", "X-Signed: Sun Nov  6 \t 1994")).head().value("X-Signed"))
                .isEqualTo("Sun Nov  6 \t 1994");
    }

    @Test
    void fieldsKeepTheirOrderAndSpelling() {
        start();
        assertThat(forwarded(get("/", "b: 1", "user-agent:x ", "A: 2", "B:\t3"))
                        .head()
                        .fields())
                .containsSequence("b: 1", "user-agent: x", "A: 2", "B: 3");
    }

    @Test
    void lineWithNoVersionIsRefusedAtOnce() {
        start("clients.head-timeout: 1h");
        assertThat(fetch("GET /\r\n\r\n").status()).isEqualTo(400);
    }
}
