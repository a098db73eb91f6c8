package headgate.contract.harness;

import static headgate.contract.harness.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;

/** Every contract test ends by trusting the server's count of connections. */
class ServerTest {
    @Test
    void requestThatArrivesAfterTheTestHasLeftCountsOnlyUntilItsConnectionEnds() {
        try (Server server = new Server("http", UnaryOperator.identity())) {
            server.leaveExchanges();
            try (Wire _ = Wire.to(server.port()).send(Http.get("/late"))) {
                server.take("/late");
                assertThat(server.openConnections()).isOne();
            }
            eventually(() -> assertThat(server.openConnections()).isZero());
        }
    }
}
