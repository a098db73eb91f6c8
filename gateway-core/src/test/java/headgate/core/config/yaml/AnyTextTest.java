package headgate.core.config.yaml;

import static org.assertj.core.api.Assertions.assertThat;

import headgate.core.config.ConfigException;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

/** Whatever a key with a grammar is given, it is read and printed so that it reads back, or refused at its place. */
class AnyTextTest {
    @Provide
    Arbitrary<String> keys() {
        return Arbitraries.of(
                "POOL\\nroutes: [{rate-limit: {rate: TEXT}}]",
                "POOL\\nroutes: [{path: TEXT}]",
                "POOL\\nroutes: [{host: TEXT}]",
                "POOL\\nroutes: [{allow: TEXT}]",
                "POOL\\nroutes: [{path: /a, replace-prefix: TEXT}]",
                "POOL\\nroutes: [{redirect: {to: TEXT}}]",
                "POOL\\nroutes: [{respond: {content-type: TEXT}}]",
                "POOL\\nrequest-headers: {set: {X-A: TEXT}}",
                "POOL\\ntracing: {endpoint: TEXT}",
                "pools: {app: {servers: 1, health: {path: TEXT}}}",
                "pools: {app: {servers: 1, health: {path: /, host: TEXT}}}");
    }

    @Provide
    Arbitrary<String> texts() {
        Arbitrary<String> starts = Arbitraries.of("", "/", "10/", "0.5/", "http://", "text/", "::1", "*.");
        Arbitrary<String> pieces = Arbitraries.of(
                "/",
                "a",
                "s",
                "d",
                "é",
                "0",
                "8",
                "99999999999",
                ".",
                ":",
                "*",
                "%",
                "%41",
                "?",
                " ",
                "_",
                "[",
                "{",
                "}",
                "{host}",
                "$$",
                ";");
        return starts.flatMap(start -> pieces.list().ofMaxSize(4).map(rest -> start + String.join("", rest)));
    }

    @Property(seed = "41", tries = 1500)
    void anyTextReadsBackOrIsRefusedInOurWords(@ForAll("keys") String row, @ForAll("texts") String text)
            throws ConfigException {
        Reading reading;
        try {
            reading = Yaml.read(Yaml.row(row).replace("TEXT", "'" + text + "'"));
        } catch (ConfigException e) {
            assertThat(e.errors())
                    .allSatisfy(error -> assertThat(error)
                            .containsPattern("^headgate.yaml:\\d+:\\d+: ")
                            .doesNotContain("Exception", "null", "For input string"));
            return;
        }
        assertThat(Yaml.read(reading.yaml()).yaml()).isEqualTo(reading.yaml());
    }
}
