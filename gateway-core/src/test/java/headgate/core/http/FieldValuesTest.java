package headgate.core.http;

import static org.assertj.core.api.Assertions.assertThat;

import headgate.core.call.Rig;
import headgate.core.config.RouteConfig;
import java.net.InetAddress;
import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Assume;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.LongRange;

/** Properties of the field values that the gateway reads or rewrites. */
class FieldValuesTest {
    private static final ClientRequest REQUEST = new ClientRequest(Rig.head("GET", "/"));
    private static final Forwarding FORWARDING =
            Forwarding.of(REQUEST, new Peer(InetAddress.ofLiteral("192.0.2.7"), false), List.of());

    /** What a browser reads as a path on the site that it is at. */
    private static final String ON_THIS_SITE = "(?s)/(?![/\\\\]).*";

    private static Arbitrary<String> madeOf(String... pieces) {
        return Arbitraries.of(pieces).list().ofMaxSize(6).map(parts -> String.join("", parts));
    }

    @Provide
    Arbitrary<String> paths() {
        return madeOf("/", "/", "\\", "shop", "v2", "id.test", "?", "#", ";", "%2F")
                .map(rest -> "/" + rest);
    }

    @Provide
    Arbitrary<Prefix> prefixes() {
        return Combinators.combine(
                        Arbitraries.of("shop", "v2", "\\id.test").list().ofMaxSize(2),
                        Arbitraries.of("", "/v2", "/shop/v2"))
                .as(Prefix::of);
    }

    private static String mapped(Prefix prefix, String location) {
        return prefix.mapLocation(Rig.fields("Location: " + location), REQUEST, FORWARDING, "server:9000")
                .first("Location");
    }

    @Property(seed = "21", tries = 1000)
    void aPathInLocationEndsUpOnThisSiteAndUnderThePrefix(
            @ForAll("prefixes") Prefix prefix, @ForAll("paths") String path) {
        Assume.that(path.matches(ON_THIS_SITE));

        assertThat(mapped(prefix, path)).matches(ON_THIS_SITE).startsWith(prefix.outer());
        assertThat(mapped(prefix, "http://server:9000" + path)).isEqualTo(mapped(prefix, path));
    }

    @Property(seed = "22", tries = 300)
    void aLocationOnAnotherSiteIsLeftAlone(@ForAll("prefixes") Prefix prefix, @ForAll("paths") String path) {
        for (String site : List.of("https://id.test", "//id.test", "http://server:9001", "app:")) {
            assertThat(mapped(prefix, site + path)).isEqualTo(site + path);
        }
    }

    @Property(seed = "23", tries = 500)
    void noTargetLeadsARedirectToAPathOffThisSite(@ForAll("paths") String target) {
        for (String to : List.of("/", "/new", "{path}")) {
            assertThat(new Redirect(new RouteConfig.Redirect(to, 308, true)).location(REQUEST, FORWARDING, target))
                    .matches(ON_THIS_SITE);
        }
    }

    @Provide
    Arbitrary<String> otherMembers() {
        return madeOf("br,", "gzip2;q=0,", " x-gzip ; q=1 ,", "*;q=0.0,", ",");
    }

    @Property(seed = "24", tries = 500)
    void aMemberIsRefusedExactlyWhenItsOwnWeightIsZero(
            @ForAll("otherMembers") String before,
            @ForAll("otherMembers") String after,
            @ForAll @IntRange(max = 1000) int thousandths) {
        String weight = "%d.%03d".formatted(thousandths / 1000, thousandths % 1000);

        assertThat(verdict(before + " GZip ; Q=" + weight + " ," + after))
                .isEqualTo(thousandths == 0 ? Accepts.Verdict.REFUSED : Accepts.Verdict.WANTED);
        assertThat(verdict(before + after)).isEqualTo(Accepts.Verdict.UNLISTED);
    }

    private static Accepts.Verdict verdict(String list) {
        return Accepts.of(Rig.fields("Accept-Encoding: " + list), "accept-encoding", "gzip");
    }

    @Property(seed = "25", tries = 1000)
    void aGrpcTimeoutHasEightDigitsAtMostAndReadsBackNoShorter(
            @ForAll @LongRange(min = 1, max = 365 * 86_400_000_000_000L) long nanos) {
        String written = Grpc.timeout(nanos);

        assertThat(written).matches("\\d{1,8}[numSMH]");
        assertThat(Grpc.timeoutNanos(written)).isBetween(nanos, nanos + nanos / 99_999);
    }

    @Provide
    Arbitrary<String> timeouts() {
        return madeOf("0", "7", "999", "S", "m", "H", "s", "-", "+", " ", ".", "٣");
    }

    @Property(seed = "26", tries = 1000)
    void aGrpcTimeoutIsDigitsAndOneUnit(@ForAll("timeouts") String text) {
        assertThat(Grpc.timeoutNanos(text) >= 0).isEqualTo(text.matches("[0-9]+[numSMH]"));
    }
}
