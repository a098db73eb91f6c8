package headgate.contract;

import static headgate.contract.harness.Http.get;
import static headgate.contract.harness.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import headgate.contract.harness.Contract;
import headgate.contract.harness.Exchange;
import headgate.contract.harness.Wire;
import org.junit.jupiter.api.Test;

/** NTLM and Negotiate log in a connection, and not a request. */
class LoginTest extends Contract {
    @Test
    void loggedInConnectionServesItsClientAloneAndClosesWithIt() {
        start();
        Wire anna = send(get("/login", "Authorization: NTLM anna"));
        Wire loggedIn = server.take().ok("welcome").wire();
        anna.response().assertOk("welcome");
        awaitNoCalls();

        // More clients than the engine has I/O threads, each of which keeps connections of its own.
        for (int i = 0; i <= 2 * Runtime.getRuntime().availableProcessors(); i++) {
            Wire stranger = send(get("/"));
            assertThat(server.take().ok("who?").wire()).isNotSameAs(loggedIn);
            stranger.response().assertOk("who?");
        }

        anna.send(get("/again"));
        Exchange again = server.take("/again").ok("anna");
        anna.response().assertOk("anna");
        assertThat(again.wire()).isSameAs(loggedIn);

        anna.close();
        eventually(() -> assertThat(loggedIn.socket().isClosed()).isTrue());
    }
}
