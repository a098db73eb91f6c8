package headgate.core.http;

import static org.assertj.core.api.Assertions.assertThat;

import headgate.core.call.Rig;
import headgate.core.config.HeaderRules;
import headgate.core.config.Secret;
import java.net.InetAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HeaderEditsTest {
    private static final Arbitrary<String> NAMES = Arbitraries.of("X-A", "x-a", "X_A", "X-B", "Cookie");

    private static Forwarding forwarding(ClientRequest request) {
        return Forwarding.of(request, new Peer(InetAddress.ofLiteral("192.0.2.7"), true), List.of());
    }

    @Provide
    Arbitrary<List<HeaderRules>> levels() {
        Arbitrary<Map<String, Secret>> values = Arbitraries.maps(
                        NAMES, Arbitraries.of("1", "2").map(Secret::new))
                .ofMaxSize(2);
        return Combinators.combine(values, values, NAMES.list().ofMaxSize(2))
                .as(HeaderRules::new)
                .list()
                .ofSize(2);
    }

    @Provide
    Arbitrary<List<String>> messages() {
        return Combinators.combine(NAMES, Arbitraries.of("a", "b"))
                .as((name, value) -> name + ": " + value)
                .list()
                .ofMaxSize(6);
    }

    @Property(seed = "5", tries = 1000)
    void compiledRulesDoWhatTheRulesDoOneByOne(
            @ForAll("levels") List<HeaderRules> levels, @ForAll("messages") List<String> message) {
        List<String> expected = new ArrayList<>(message);
        HeaderEdits edits = HeaderEdits.NONE;
        for (HeaderRules rules : levels) {
            edits = edits.then(rules);
            rules.remove().forEach(name -> drop(expected, name));
            rules.set().keySet().forEach(name -> drop(expected, name));
            rules.set().forEach((name, value) -> expected.add(name + ": " + value.reveal()));
            rules.add().forEach((name, value) -> expected.add(name + ": " + value.reveal()));
        }
        ClientRequest request = new ClientRequest(Rig.head("GET", "/"));
        Fields edited = edits.applyTo(Rig.fields(message.toArray(String[]::new)), request, forwarding(request));

        assertThat(Rig.lines(edited::forEach)).isEqualTo(expected);
    }

    private static void drop(List<String> lines, String name) {
        String start = name.replace('_', '-').toLowerCase(Locale.ROOT) + ":";
        lines.removeIf(line -> line.replace('_', '-').toLowerCase(Locale.ROOT).startsWith(start));
    }

    @Provide
    Arbitrary<String> hostile() {
        return Arbitraries.of("{client-ip}", "{", "}", "$1", "\\", "\r\n", "\0", "\u007f", "é", "a", ",")
                .list()
                .ofMaxSize(6)
                .map(parts -> String.join("", parts));
    }

    @Property(seed = "6", tries = 1000)
    void aClientsTextStaysTextOnOneLine(@ForAll("hostile") String text) {
        ClientRequest request = new ClientRequest(Rig.head("GET", "/", "X-In: " + text));

        assertThat(new Template("<{header:x-in}>").fill(request, forwarding(request)))
                .isEqualTo("<" + text.replaceAll("\\p{Cntrl}", "") + ">");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {method} {scheme}://{host}{path}?{query} | GET https://shop.test/a%20b?c=d?
            for={client-ip}                          | for=192.0.2.7
            {"max_age":1,"a":{"b":2}}                | {"max_age":1,"a":{"b":2}}
            {{host}} is {host}                       | {host} is shop.test
            [{header:X-Real-IP}]                     | []
            [{header:Accept}]                        | [a, b]
            é                                        | Ã©
            """)
    void placeholdersAreFilledIn(String text, String expected) {
        ClientRequest request =
                new ClientRequest(Rig.head("GET", "/a%20b?c=d?", "X-Real-IP: forged", "Accept: a", "accept: b"));

        assertThat(new Template(text).fill(request, forwarding(request))).isEqualTo(expected);
    }
}
