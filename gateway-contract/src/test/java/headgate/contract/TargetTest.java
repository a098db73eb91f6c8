package headgate.contract;

import static headgate.contract.harness.Http.get;
import static headgate.contract.harness.Http.head;
import static headgate.contract.harness.Http.length;
import static headgate.contract.harness.Http.request;
import static org.assertj.core.api.Assertions.assertThat;

import headgate.contract.harness.Contract;
import headgate.contract.harness.Head;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

class TargetTest extends Contract {
    @TestFactory
    Stream<DynamicTest> targetArrivesByteForByte() {
        start();
        return each(
                target -> assertThat(forwarded(get(target)).head().target()).isEqualTo(target),
                "/",
                "/?",
                "/??",
                "/a?b?c",
                "/a?=",
                "/a?&&=&",
                "//",
                "//not.a.host/path",
                "/a/..",
                "/../../up",
                "/%2e%2E/escaped-dots",
                "/%7Euser/%41%62c",
                "/double%252Fescape?x=%2525",
                "/latin%E9/not-utf8%FF%FE?x=%C3",
                "/nul%00?line=%0D%0A",
                "/a;",
                "/;a=1;a=2;=;;/b;c",
                "/a;jsessionid=1?",
                "/@me:8080/$&'()*,!~",
                "/[id]/{name}/a|b/^c",
                "/q?json={\"a\":[1,2]}&tick=`&less=<>&back=\\",
                "/login?next=http://other.test/a?b=c",
                "/cafÃ©?name=å±±",
                "/many?" + "k=v&".repeat(3000),
                "/many" + ";p=1".repeat(1500),
                "/deep".repeat(5000));
    }

    @TestFactory
    Stream<DynamicTest> methodArrivesAsSent() {
        start();
        return each(
                method -> assertThat(forwarded(request(method, "/thing", length(2)) + "hi")
                                .head()
                                .startLine())
                        .isEqualTo(method + " /thing HTTP/1.1"),
                "PATCH",
                "OPTIONS",
                "DELETE",
                "PROPFIND",
                "QUERY",
                "M-SEARCH",
                "PURGE");
    }

    @Test
    void absoluteTargetNamesTheHost() {
        start();
        Head seen = forwarded(get("http://named.test:81/a%2Fb?")).head();
        assertThat(seen.target()).isEqualTo("/a%2Fb?");
        assertThat(seen.value("Host")).isEqualTo("named.test:81");

        assertThat(forwarded(get("http://named.test?q=1")).head().target()).isEqualTo("/?q=1");
    }

    @Test
    void optionsForTheWholeServerIsForwarded() {
        start();
        assertThat(forwarded(request("OPTIONS", "*")).head().target()).isEqualTo("*");
    }

    @Test
    void oldClientNeedsNoHost() {
        start();
        Head seen = forwarded(head("GET /old HTTP/1.0")).head();
        assertThat(seen.startLine()).isEqualTo("GET /old HTTP/1.1");
        assertThat(seen.values("Host")).hasSize(1);
    }

    @Test
    void connectOpensNoTunnel() {
        start();
        assertThat(fetch(request("CONNECT", "127.0.0.1:" + server.port())).status())
                .isBetween(400, 405);
        assertThat(server.requests()).isZero();
    }

    @TestFactory
    Stream<DynamicTest> malformedTargetIsRefused() {
        start();
        server.answerWith("wrongly forwarded");
        return each(
                target -> assertThat(fetch(get(target)).status()).isEqualTo(400),
                "no-slash",
                "*",
                "?only=query",
                "/two words",
                "/tab\there",
                "/nul\0",
                "/delete\u007f",
                "/bare\rreturn");
    }
}
