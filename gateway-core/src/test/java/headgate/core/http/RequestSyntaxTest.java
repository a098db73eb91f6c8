package headgate.core.http;

import static org.assertj.core.api.Assertions.assertThat;

import headgate.core.call.Rig;
import headgate.core.config.Cidr;
import java.net.InetAddress;
import java.net.URI;
import java.util.List;
import java.util.Locale;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;

/** The core's readers of what a client or a server sends, on generated input. */
class RequestSyntaxTest {
    private static final Peer PEER = new Peer(InetAddress.ofLiteral("10.0.0.1"), false);
    private static final List<Cidr> TRUSTED = List.of(new Cidr(InetAddress.ofLiteral("10.0.0.0"), 8));

    private static Arbitrary<String> joined(int most, String... pieces) {
        return Arbitraries.of(pieces).list().ofMaxSize(most).map(list -> String.join("", list));
    }

    @Provide
    Arbitrary<String> anyTarget() {
        return joined(
                7,
                "/",
                "//",
                "http://",
                "HTTPS://",
                "a",
                "*",
                "?",
                "#",
                "%",
                "%2f",
                ":80",
                "@",
                " ",
                "\t",
                "\r",
                "\0",
                "\177",
                "é");
    }

    @Property(seed = "1", tries = 3000)
    void aTargetIsRefusedOrGoesOnAsItsOwnTail(@ForAll("anyTarget") String raw) {
        Target target = Target.parse("OPTIONS", raw);
        if (target != null) {
            assertThat(target.originForm()).matches("\\*|/[^\\x00-\\x20\\x7f?#]*(\\?[^\\x00-\\x20\\x7f]*)?");
            assertThat(raw).endsWith(target.originForm().substring(1));
            assertThat(Target.parse("OPTIONS", target.originForm())).isEqualTo(new Target(target.originForm(), null));
        }
    }

    @Provide
    Arbitrary<String> urls() {
        return Combinators.combine(
                        Arbitraries.of("http", "HTTP", "https"),
                        Arbitraries.of("shop.test", "shop.test:8080", "[::1]:80", "127.0.0.1"),
                        joined(4, "/", "/a", "/%2F", "/..", "/;p", "/http://b"),
                        Arbitraries.of("", "?", "?a=/b?c", "?//x"))
                .as((scheme, host, path, query) -> scheme + "://" + host + path + query);
    }

    @Property(seed = "2")
    void anAbsoluteTargetSplitsWhereTheJdkSplitsIt(@ForAll("urls") String url) {
        URI uri = URI.create(url);
        String path = uri.getRawPath().isEmpty() ? "/" : uri.getRawPath();
        String query = uri.getRawQuery() == null ? "" : "?" + uri.getRawQuery();
        assertThat(Target.parse("GET", url)).isEqualTo(new Target(path + query, uri.getRawAuthority()));
    }

    @Provide
    Arbitrary<List<String>> framingLines() {
        Arbitrary<String> names = Arbitraries.of(
                "Content-Length", "content-length", "Transfer-Encoding", "Connection", "TE", "Keep-Alive", "X-A");
        Arbitrary<String> values = Arbitraries.of(
                "5",
                "0",
                "5, 5",
                "5,6",
                "+5",
                "-1",
                "",
                "5,",
                "chunked",
                "Chunked",
                "gzip, chunked",
                "chunked, chunked",
                "close",
                "content-length",
                "transfer-encoding, x-a",
                "trailers",
                "1".repeat(20));
        return Combinators.combine(names, values)
                .as((name, value) -> name + ": " + value)
                .list()
                .ofMaxSize(3);
    }

    @Property(seed = "3", tries = 3000)
    void aServerIsToldExactlyTheFramingThatTheGatewayReads(@ForAll("framingLines") List<String> lines) {
        ClientRequest request = new ClientRequest(Rig.head("POST", "/", lines.toArray(String[]::new)));
        List<String> stated = framing(lines);
        boolean clear = stated.isEmpty()
                || (stated.size() == 1 && stated.getFirst().matches("content-length: [05]|transfer-encoding: chunked"));
        assertThat(request.fault()).isEqualTo(clear ? null : Reason.BAD_REQUEST);
        if (clear) {
            Forwarding forwarding = Forwarding.of(request, PEER, List.of());
            assertThat(framing(Rig.lines(sink -> request.writeFields(sink, "a", forwarding))))
                    .isEqualTo(stated);
        }
    }

    @Property(seed = "4", tries = 3000)
    void aClientIsToldALengthOnlyIfTheBodyIsReadByIt(@ForAll("framingLines") List<String> lines) {
        ClientRequest request = new ClientRequest(Rig.head("GET", "/"));
        ServerResponse response =
                ServerResponse.check(request, 200, Protocol.HTTP_1_1, Rig.fields(lines.toArray(String[]::new)));
        if (response != null) {
            boolean counted = response.framing() == Framing.LENGTH || response.framing() == Framing.NONE;
            assertThat(framing(Rig.lines(response::writeFields)))
                    .isEqualTo(counted ? List.of("content-length: " + response.length()) : List.of());
        }
    }

    private static List<String> framing(List<String> lines) {
        return lines.stream()
                .map(line -> line.toLowerCase(Locale.ROOT))
                .filter(line -> line.startsWith("content-length:") || line.startsWith("transfer-encoding:"))
                .toList();
    }

    @Provide
    Arbitrary<String> claims() {
        return joined(8, "10.0.0.2", "192.0.2.9", "[::1]", ":80", ",", " ", "unknown", "[", "%");
    }

    @Property(seed = "5")
    void nothingThatAClientClaimsHidesTheAddressThatATrustedProxySaw(
            @ForAll("claims") String claims, @ForAll @Size(max = 3) List<@IntRange(max = 255) Integer> proxies) {
        StringBuilder chain = new StringBuilder(claims + ", 198.51.100.7");
        proxies.forEach(last -> chain.append(", 10.0.0.").append(last));
        ClientRequest request = new ClientRequest(Rig.head("GET", "/", "X-Forwarded-For: " + chain));
        assertThat(Forwarding.of(request, PEER, TRUSTED).client()).isEqualTo("198.51.100.7");
        assertThat(Forwarding.of(request, PEER, List.of()).client()).isEqualTo("10.0.0.1");
    }

    @Provide
    Arbitrary<String> numbers() {
        return joined(5, "0", "1", "9999999", "+", "-", " ", ".", "e", "٣");
    }

    @Property(seed = "6")
    void aLengthIsUpToEighteenAsciiDigits(@ForAll("numbers") String text) {
        assertThat(Syntax.contentLength(text)).isEqualTo(text.matches("[0-9]{1,18}") ? Long.parseLong(text) : -1);
    }

    @Provide
    Arbitrary<String> otherParameters() {
        return joined(3, "max=5,", " max = 100 ,", "notimeout=7,", ",");
    }

    @Property(seed = "7")
    void aKeepAliveTimeoutIsFoundAmongOtherParameters(
            @ForAll("otherParameters") String before,
            @ForAll @IntRange int seconds,
            @ForAll("otherParameters") String after) {
        HeadFacts facts = HeadFacts.of(Rig.fields("Keep-Alive: " + before + "timeout=" + seconds + "," + after));
        assertThat(facts.keepAliveSeconds).isEqualTo(seconds < 1_000_000_000 ? seconds : -1);
    }
}
