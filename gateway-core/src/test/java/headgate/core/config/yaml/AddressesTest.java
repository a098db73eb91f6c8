package headgate.core.config.yaml;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import headgate.core.config.ServerUrl;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AddressesTest {

    @ParameterizedTest
    @CsvSource({
        "9000,http://127.0.0.1:9000",
        ":9000,http://127.0.0.1:9000",
        "Shop,http://shop:80",
        "HTTPS://shop.internal./,https://shop.internal.:443",
        "dns+my_service:81,dns+http://my_service:81",
        "http://[::1]:9000/,http://[::1]:9000"
    })
    void readsServers(String text, String url) {
        assertThat(Addresses.server(text)).hasToString(url);
    }

    @ParameterizedTest
    @CsvSource({
        "http://,has no host",
        "ws://a,must start with",
        "http://a/api,has a path",
        "http:/a,has a path",
        "http://me@a,user name",
        "a:0,port from 1",
        "a:65536,port from 1",
        "a:,port from 1",
        "::1,not host:port",
        "10.1:80,not a valid IP",
        "010.0.0.1,not a valid IP",
        "256.0.0.1,not a valid IP",
        "[a]:80,not a valid IP",
        "a..b,not a valid host",
        "größe,not a valid host"
    })
    void refusesServers(String text, String why) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Addresses.server(text))
                .withMessageContaining(why);
    }

    @ParameterizedTest
    @CsvSource({
        "127.0.0.1:80,80,true",
        "localhost:80,0.0.0.0:80,true",
        "0.0.0.0:80,80,true",
        "[::1]:80,[::]:80,true",
        "127.0.0.1:81,80,false",
        "127.0.0.2:80,80,false",
        "shop:80,0.0.0.0:80,false"
    })
    void knowsWhenAServerIsTheGateway(String server, String listen, boolean same) {
        assertThat(Addresses.reaches(Addresses.server(server), Addresses.socket(listen)))
                .isEqualTo(same);
    }

    @ParameterizedTest
    @CsvSource({"10.0.0.1,10.0.0.1,true", "10.0.0.1,10.0.0.2,false", "0.0.0.0/0,::1,false", "fd00::/8,fd12::1,true"})
    void readsRanges(String range, String address, boolean inside) {
        assertThat(Addresses.range(range).contains(InetAddress.ofLiteral(address)))
                .isEqualTo(inside);
    }

    @ParameterizedTest
    @CsvSource({"10.0.0.0/33", "10/8", "10.0.0.0/", "10.0.0.0/-1", "localhost"})
    void refusesRanges(String range) {
        assertThatIllegalArgumentException().isThrownBy(() -> Addresses.range(range));
    }

    @Property(seed = "7", tries = 300)
    void aPrintedAddressReadsBack(@ForAll("addresses") InetAddress host, @ForAll @IntRange(max = 65_535) int port) {
        InetSocketAddress address = new InetSocketAddress(host, port);

        assertThat(Addresses.socket(Addresses.print(address))).isEqualTo(address);
    }

    @Property(seed = "8", tries = 500)
    void aRangeEndsExactlyAtItsLastBit(
            @ForAll("addresses") InetAddress network,
            @ForAll @IntRange(max = 128) int length,
            @ForAll @IntRange(max = 127) int position)
            throws UnknownHostException {
        byte[] other = network.getAddress();
        int bits = Math.min(length, other.length * 8);
        int flipped = position % (other.length * 8);
        other[flipped / 8] ^= (byte) (0x80 >> (flipped % 8));

        assertThat(Addresses.range(network.getHostAddress() + "/" + bits).contains(InetAddress.getByAddress(other)))
                .isEqualTo(flipped >= bits);
    }

    @Property(seed = "9", tries = 1000)
    void anyTextIsAServerForGoodOrRefusedInOurWords(@ForAll("pieces") String text) {
        ServerUrl server;
        try {
            server = Addresses.server(text);
        } catch (IllegalArgumentException e) {
            assertThat(e).hasMessageMatching("(is|has|holds|must|needs) .*");
            return;
        }
        assertThat(Addresses.server(server.toString())).isEqualTo(server);
    }

    @Provide
    Arbitrary<InetAddress> addresses() {
        Arbitrary<String> four = Arbitraries.integers()
                .between(0, 255)
                .map(String::valueOf)
                .list()
                .ofSize(4)
                .map(parts -> String.join(".", parts));
        Arbitrary<String> six = Arbitraries.integers()
                .between(0, 0xFFFF)
                .map(Integer::toHexString)
                .list()
                .ofSize(7)
                .map(parts -> "fd00:" + String.join(":", parts));
        return Arbitraries.oneOf(four, six).map(InetAddress::ofLiteral);
    }

    @Provide
    Arbitrary<String> pieces() {
        return Arbitraries.of("dns+", "http://", "https://", "[", "]", ":", "::", ".", "/", "a", "0", "1", "99999", "-")
                .list()
                .ofMaxSize(7)
                .map(parts -> String.join("", parts));
    }
}
