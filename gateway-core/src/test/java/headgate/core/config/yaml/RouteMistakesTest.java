package headgate.core.config.yaml;

import static org.assertj.core.api.Assertions.assertThat;

import headgate.core.config.ConfigChanges;
import headgate.core.config.ConfigException;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RouteMistakesTest {
    private static final String EVERY_KEY = """
            request-headers: {set: {Authorization: 'Bearer ${TOKEN}', Host: '{host}'}, add: {X-A: 1}, remove: X-B}
            pools: {a: {servers: 1}, b: {servers: 2}}
            routes:
              - {host: [a.test, '*.b.test'], redirect: {to: 'https://c.test/?a'}}
              - {path: /robots.txt, respond: {body: " two\\n lines $${X}\\n\\n"}}
              - {path: /empty, rate-limit: {rate: 0.5/s, by: {header: X-Key}}, respond: {status: 204}}
              - {path: /*/x, headers: {X-Canary: yes}, allow: '10.0.0.0/8, ::1', replace-prefix: /v2, max-body: 1m,
                 timeouts: {stall: 1s}, pool: {a: 9, b: 1}, response-headers: {set: {X-C: '{{c}}'}}}
            """;

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {path: '/a/*.png'}                            | 17 | write /a
            {path: '/a/{id}/b'}                           | 17 | * stands for one whole segment
            {host: []}                                    | 11 | leave it out
            {allow: []}                                   | 11 | respond: {status: 403}
            {allow: [10.0.0.0/33]}                        | 19 | more than 32
            {rate-limit: {rate: 10}}                      | 30 | such as 10/s
            {rate-limit: {rate: 0/s}}                     | 30 | lets nothing through
            {rate-limit: {rate: 1/fortnight}}             | 30 | is not a time
            {rate-limit: {burst: 1}}                      | 11 | 'rate' is missing
            {rate-limit: {rate: 1/s, by: clientip}}       | 39 | did you mean 'client-ip'?
            {rate-limit: {rate: 1/s, scope: fleet}}       | 35 | needs a store
            {headers: {Host: a}}                          | 21 | host key
            {strip-prefix: true, replace-prefix: /a}      | 31 | remove strip-prefix
            {replace-prefix: /a/../b}                     | 27 | plain path
            {redirect: {to: example.com}}                 | 26 | must start with https://
            {redirect: {to: 'https://a$request_uri'}}     | 26 | path is kept anyway
            {redirect: {to: /a, status: 200}}             | 38 | 301, 302
            {redirect: {to: '/a?b', keep-path: true}}     | 34 | remove keep-path
            {redirect: 'https://a'}                       | 21 | the keys are: to
            {redirect: {to: /a}, respond: {}}             | 31 | keep redirect or respond
            {respond: {}, pool: app}                      | 24 | answers by itself
            {respond: {status: 204, body: a}}             | 34 | has no body
            {respond: {status: 99}}                       | 29 | least is 200
            {pool: {ap: 1}}                               | 18 | did you mean 'app'?
            {pool: {app: 0}}                              | 11 | no pool has a weight
            {request-headers: {set: {Content-Length: 1}}} | 35 | frames the message
            {request-headers: {remove: [connection]}}     | 38 | frames the message
            {response-headers: {add: {Transfer_Encoding: a}}} | 36 | frames the message
            {request-headers: {add: {Host: a}}}           | 35 | only 'set'
            {request-headers: {set: {Host: a/b}}}         | 29 | a name with an optional port
            {request-headers: {set: {'A b': c}}}          | 35 | name of a header
            {request-headers: {set: {A: b, a: c}}}        | 41 | another spelling
            {request-headers: {set: {A: "b\\rC: d"}}}     | 38 | one line
            {request-headers: {set: {A: '{clientip}'}}}   | 38 | did you mean 'client-ip'?
            {request-headers: {set: {A: {client-ip}}}}    | 38 | needs quotes
            """)
    void oneMistakeGetsOneMessage(String route, int column, String fix) {
        assertThat(Yaml.errors(Yaml.POOL + "routes: [" + route + "]"))
                .singleElement()
                .asString()
                .startsWith("headgate.yaml:2:" + column + ": ")
                .contains(fix);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {path: /*/a}, {path: /b/a}                             | can never match
            {host: a.test}, {host: b.test}, {host: [a.test, b.test]} | can never match
            {headers: {A: '*'}}, {headers: {a: b, C: d}}           | can never match
            {path: /api/*}                                         | only leaves out the path itself
            {request-headers: {set: {X-Real-IP: $remote_addr}}}    | {client-ip}
            """)
    void whatIsSurelyNotMeantGetsAWarning(String routes, String why) throws ConfigException {
        assertThat(Yaml.read(Yaml.POOL + "routes: [" + routes + "]").warnings())
                .singleElement()
                .asString()
                .contains(why);
    }

    @ParameterizedTest
    @CsvSource({
        "10r/s, 10/s, 10",
        "6 per minute, 6/m, 1",
        "100/15m, 100/15m, 1",
        "2.5/S, 25/10s, 3",
        "1_000 rps, 1000/s, 1000"
    })
    void ratesAreReadAsPeopleWriteThem(String written, String printed, int burst) throws ConfigException {
        assertThat(Yaml.read(Yaml.POOL + "routes: [{rate-limit: {rate: " + written + "}}]")
                        .yaml())
                .contains("rate: " + printed + "\n", "burst: " + burst + "\n");
    }

    @Test
    void whatIsPrintedReadsTheSameAndShowsNoCredential() throws ConfigException {
        Reading reading = ConfigFile.read(EVERY_KEY, Map.of("TOKEN", "sesame"));

        assertThat(reading.config().routes().get(1).respond().body()).isEqualTo(" two\n lines ${X}\n\n");
        assertThat(reading.yaml()).doesNotContain("sesame");
        assertThat(ConfigFile.read(reading.yaml(), Map.of("TOKEN", "sesame")).config())
                .isEqualTo(reading.config());
    }

    @Test
    void aReloadNamesAChangedValueWithoutShowingIt() throws ConfigException {
        assertThat(ConfigChanges.between(
                        ConfigFile.read(EVERY_KEY, Map.of("TOKEN", "sesame")).config(),
                        ConfigFile.read(EVERY_KEY.replace("a: 9", "a: 8"), Map.of("TOKEN", "barley"))
                                .config()))
                .containsExactly(
                        "request-headers.set.Authorization: changed",
                        "routes./*/x X-Canary.pool: {a: 9, b: 1} -> {a: 8, b: 1}");
    }
}
