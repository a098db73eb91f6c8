package headgate.limits.internal.yaml;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.util.Map;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class VariablesTest {
    private static final Map<String, String> ENVIRONMENT = Map.of("HOST", "shop", "EMPTY", "");

    @ParameterizedTest
    @CsvSource({
        "${HOST}:${PORT:-80},shop:80",
        "${HOST:-other},shop",
        "${EMPTY:-other},other",
        "a${EMPTY}b,ab",
        "a${UNSET:-}b,ab",
        "$${HOST},${HOST}",
        "pa$$word$HOST$,pa$$word$HOST$"
    })
    void fillsIn(String text, String filled) {
        assertThat(Variables.fill(text, ENVIRONMENT)).isEqualTo(filled);
    }

    @ParameterizedTest
    @CsvSource({"${UNSET},UNSET is not set", "${HOST,is written", "${A:b},is written", "${A:-${HOST}},is written"})
    void refuses(String text, String why) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Variables.fill(text, ENVIRONMENT))
                .withMessageContaining(why);
    }

    @Property(seed = "5", tries = 500)
    void escapedTextReadsBack(@ForAll("awkward") String text) {
        assertThat(Variables.fill(Variables.escape(text), ENVIRONMENT)).isEqualTo(text);
    }

    @Property(seed = "6", tries = 500)
    void whatAVariableHoldsIsOnlyText(@ForAll("awkward") String value) {
        assertThat(Variables.fill("<${A}>", Map.of("A", value))).isEqualTo("<" + value + ">");
    }

    @Provide
    Arbitrary<String> awkward() {
        return Arbitraries.strings().withChars("${}:-A\\\n").ofMaxLength(10);
    }
}
