package headgate.contract.harness;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import tools.jackson.databind.json.JsonMapper;

/** A request or a response as its receiver saw it. It is whole if its framing says that nothing is missing. */
public record Message(Head head, String body, List<String> trailers, boolean whole) {
    public int status() {
        return head.status();
    }

    public void assertOk(String expectedBody) {
        assertThat(status()).as("%s", this).isEqualTo(200);
        assertBody(expectedBody);
    }

    public void assertBody(String expected) {
        assertThat(whole).as("%s is whole", this).isTrue();
        if (expected.length() + body.length() > 1000) {
            assertThat(Http.digest(body)).isEqualTo(Http.digest(expected));
        } else {
            assertThat(body).isEqualTo(expected);
        }
    }

    public void assertCut() {
        assertThat(whole).as("%s is whole", this).isFalse();
    }

    /** The gateway made this answer itself. */
    public void assertOwn(int status, String reason) {
        assertThat(status() + " " + reason()).as("%s", this).isEqualTo(status + " " + reason);
    }

    /** The reason in an answer of the gateway's own, or empty text for any other message. */
    public String reason() {
        return head.value("Content-Type").equals("application/problem+json")
                ? JsonMapper.shared().readTree(body).path("reason").asString()
                : "";
    }

    @Override
    public String toString() {
        return head + " with " + (body.length() > 300 ? Http.digest(body) : '"' + body + '"');
    }
}
