package headgate.core.config.yaml;

import static org.assertj.core.api.Assertions.assertThat;

import headgate.core.config.ConfigException;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SecretsTest {
    private static final Map<String, String> ENVIRONMENT = Map.of("WORD", "sesame", "URL", "redis://:sesame@cache");

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            admin-token: ${WORD}                         | ${WORD}
            admin-token: ${WORD:-sesame}                 | ${WORD}
            store: {url: '${URL}'}                       | ${URL}
            store: {url: 'rediss://me:${WORD}@cache/1'}  | rediss://me:${WORD}@cache/1
            store: {url: '${UNSET:-redis://cache:6379}'} | redis://cache:6379
            """)
    void aSecretIsPrintedAsItsVariable(String line, String printed) throws ConfigException {
        Reading reading = ConfigFile.read(Yaml.POOL + line, ENVIRONMENT);

        assertThat(reading.yaml()).contains(printed).doesNotContain("sesame");
        assertThat(reading.config().toString()).doesNotContain("sesame");
        assertThat(ConfigFile.read(reading.yaml(), ENVIRONMENT).config()).isEqualTo(reading.config());
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "admin-token: sesame",
                "admin-token: sesame${WORD}",
                "store: {url: 'redis://:sesame@cache'}",
                "store: {url: 'redis://sesame@cache'}",
                "store: {url: 'redis://:sesame${WORD}@cache'}",
                "store: {url: 'redis://cache?password=sesame'}"
            })
    void aSecretInTheFileIsPrintedAsAMaskThatIsRefused(String line) throws ConfigException {
        String printed = ConfigFile.read(Yaml.POOL + line, ENVIRONMENT).yaml();

        assertThat(printed).doesNotContain("sesame");
        assertThat(Yaml.errors(printed)).singleElement().asString().contains("is the mask");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "admin-token: *sesame",
                "admin-token: !sesame",
                "admin-token: @sesame",
                "admin-token: \"sesame",
                "admin-token: \"\\xsesame\"",
                "admin-token: sesame: open",
                "admin-token: [sesame]",
                "admin-token: {sesame}",
                "admin-token: sesame${",
                "admin-token: sesameö",
                "admin-token sesame",
                "admin_token: sesame",
                "admin-token: sesame\nadmin-token: sesame",
                "admin: 9901\n  admin-token: sesame",
                "store: redis://:sesame@cache",
                "store: {url:redis://:sesame@cache}",
                "store: {redis://:sesame@cache}",
                "store: {url: 'http://:sesame@cache'}",
                "store: {url: 'redis://:sesame/@cache'}",
                "store: {url: 'redis://me:sesame'}",
                "listen: http://me:sesame@127.0.0.1:80",
                "tls: {key: '-----BEGIN PRIVATE KEY----- sesame'}"
            })
    void noMessageQuotesASecret(String line) {
        assertThat(Yaml.errors(Yaml.POOL + line + "\n# more\n")).noneMatch(error -> error.contains("sesame"));
    }
}
