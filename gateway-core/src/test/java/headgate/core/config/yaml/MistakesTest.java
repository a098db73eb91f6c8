package headgate.core.config.yaml;

import static org.assertj.core.api.Assertions.assertThat;

import headgate.core.config.ConfigException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MistakesTest {

    @Test
    void aPastedCodeFenceIsNamed() {
        assertThat(Yaml.errors("```yaml\n" + Yaml.POOL + "```\n"))
                .singleElement()
                .asString()
                .startsWith("headgate.yaml:1:1: this is a Markdown code fence");
    }

    @Test
    void everyMistakeIsToldAtOnceInTheOrderOfTheFile() {
        assertThat(Yaml.errors("""
                routes:
                  - {path: /, pool: ap}
                pools:
                  app:
                    servers: [http://127.0.0.1:9000]
                    balance: roundrobin
                    balance: round-robin
                    limit:
                      policy: semaphore
                      max-concurent: 16
                      timeout: 2s
                clients: {max-connections: many}
                """))
                .containsExactly(
                        "headgate.yaml:2:21: pool: 'ap' is not a pool; did you mean 'app'?",
                        "headgate.yaml:6:14: balance: 'roundrobin' is not known; did you mean 'round-robin'?",
                        "headgate.yaml:7:5: 'balance' is already set on line 6; keep one of the two",
                        "headgate.yaml:10:7: unknown key 'max-concurent'; did you mean 'max-concurrent'?",
                        "headgate.yaml:11:7: unknown key 'timeout'; it belongs under 'queue'",
                        "headgate.yaml:12:28: max-connections: 'many' is not a whole number;"
                                + " write it in digits alone, such as 16");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            ``                                                    | 1:1  | there are no pools
            pools: {}                                             | 1:1  | there are no pools
            pool: {app: {servers: 9000}}                          | 1:1  | did you mean 'pools'?
            pools: {servers: [9000], limit: {}}                   | 1:9  | a pool needs a name
            pools: [{name: app}]                                  | 1:8  | write each name as a key
            pools: {app: {}}                                      | 1:9  | has no servers
            pools: {app: {servers: []}}                           | 1:15 | servers is empty
            pools: {app: {servers: localhost:8080}}               | 1:15 | the gateway's own address
            pools: {app: {servers: 9000, limit: gradient}}        | 1:37 | the keys are: policy
            pools: {app: {servers: 9000, policy: none}}           | 1:30 | it belongs under 'limit'
            pools: {app: {servers: 9000, routes: []}}             | 1:30 | it belongs at the top level
            pools: {app: {servers: 9000, health: {every: 1s}}}    | 1:30 | 'path' is missing
            pools: {app: {servers: 9000, health: {path: /a b}}}   | 1:45 | must escape
            pools: {app: {servers: 9000, limit: {scope: fleet}}}  | 1:38 | needs a store
            pools: {a: {servers: 1, limit: {min-concurrent: 6000}}} | 1:33 | above max-concurrent
            pools: {a: {servers: 1, limit: {fair-by: X-Tenant}}}  | 1:42 | {header: NAME}
            pools: {a: {servers: 1}, b: {servers: 2}}             | 1:1  | routes must say
            pools: {a: {servers: 1}, b: {servers: 2}}\\nroutes: [{}] | 2:10 | 'pool' is missing
            POOL\\nroutes: [{name: a}, {name: a}]                 | 2:22 | already named 'a'
            POOL\\nroutes: [{path: /api/**}]                      | 2:17 | write /api
            POOL\\nroutes: [{path: '/a?b'}]                       | 2:17 | path alone
            POOL\\nroutes: [{host: 'a:80'}]                       | 2:17 | has a port
            POOL\\nroutes: [{methods: '*'}]                       | 2:20 | leave the key out
            POOL\\nroutes:\\n  -                                  | 3:4  | this item is empty
            POOL\\nadmin: 0.0.0.0:9901                            | 2:1  | needs an admin-token
            POOL\\nlisten: 0.0.0.0:9901                           | 2:1  | different ports
            POOL\\nlisten: :8080                                  | 2:9  | 0.0.0.0:8080
            POOL\\nthreads: {kind: platform, core: 9, max: 2}     | 2:27 | above max
            POOL\\naccess-log: stdout.                            | 2:13 | a slip for 'stdout'
            POOL\\naccess-log: true                               | 2:13 | none, stdout or a path
            POOL\\npriority-header: 'X: y'                        | 2:18 | name of a header
            POOL\\nlisten: ${PORT}                                | 2:9  | PORT is not set
            POOL\\nadmin-token: ${TOKEN:-}                        | 2:14 | ${TOKEN} is empty
            engine:\\nPOOL                                        | 1:8  | has no value
            POOL\\n\u200Bengine: loom                             | 2:1  | '<U+200B>engine'
            POOL\\nengine: "\\e[2J"                               | 2:9  | '<U+001B>[2J'
            POOL\\ndrain: {delay:1s}                              | 2:9  | a colon and a space after 'delay'
            listen:8080\\nPOOL                                    | 1:1  | a space after
            POOL\\nlisten 8080                                    | 2:1  | 'key: value'
            pools:\\n\\tapp: {}                                   | 2:1  | indented with a tab
            pools:\\n  app: {}\\n b: {}                           | 3:2  | indentation
            pools: {app: {servers: [${SERVER}]}}                  | 1:26 | needs quotes
            POOL\\nstore: {url: ${URL}}                           | 2:15 | needs quotes
            listen: [::1]:8080                                    | 1:10 | IPv6 address needs quotes
            routes:\\n  - host: *.example.com                     | 2:11 | needs quotes
            pools: {app: {servers: [9000]}                        | 2:1  | open on line 1
            POOL\\nengine: 'loom                                  | 2:9  | never closed
            POOL\\naccess-log: "C:\\logs"                         | 2:17 | single quotes
            POOL\\nengine: !env loom                              | 2:9  | tags are not supported
            POOL\\n---\\nPOOL                                     | 3:1  | a second document
            POOL\\ndrain: {<<: 5s}                                | 2:13 | only keys can be merged
            x-a: &a [*a]                                          | 1:10 | no anchor
            pools:\\n  app:\\n    servers: 9000\\n    limit:      | 4:5  | half written
            """)
    void oneMistakeGetsOneMessage(String file, String place, String fix) {
        assertThat(Yaml.errors(Yaml.row(file)))
                .singleElement()
                .asString()
                .startsWith("headgate.yaml:" + place + ": ")
                .contains(fix);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            POOL\\nroutes: [{path: /a/}, {path: /b/../%61/x}]     | 2:24 | can never match, since '/a/'
            POOL\\nroutes: [{host: '*.a.com'}, {host: b.a.com}]   | 2:29 | can never match
            POOL\\nroutes: [{methods: [GTE]}]                     | 2:11 | did you mean 'GET'?
            POOL\\npriority-header: X-Priority                    | 2:1  | trusted-proxies
            POOL\\ntrusted-proxies: [0.0.0.0/0]                   | 2:1  | every client
            POOL\\nstore: {url: cache}                            | 2:1  | not used
            POOL\\nadmin-token: $TOKEN                            | 2:1  | needs braces
            POOL\\naccess-log: no/such/folder/a.log               | 2:1  | does not exist
            POOL\\nengine: reactive\\nthreads: {kind: platform}   | 3:1  | no effect
            pools: {a: {servers: [1, 'http://127.0.0.1:1/']}}     | 1:13 | listed twice
            pools: {a: {servers: 1, tls: {}}}                     | 1:25 | only for https://
            pools: {a: {servers: 1}, b: {servers: 2}}\\nroutes: [{pool: a}]                   | 1:26 | no route leads
            pools: {a: {servers: 1, limit: {initial-concurrent: 6000}}}                       | 1:33 | is held between
            pools: {a: {servers: 1, limit: {fair-by: client-ip, queue: {size: 0}}}}           | 1:33 | size is 0
            pools: {a: {servers: 1, limit: {queue: {size: 0}}}}\\nroutes: [{priority: high}]  | 2:11 | size is 0
            """)
    void whatIsSurelyNotMeantGetsAWarning(String file, String place, String why) throws ConfigException {
        assertThat(Yaml.read(Yaml.row(file)).warnings())
                .singleElement()
                .asString()
                .startsWith("headgate.yaml:" + place + ": warning: ")
                .contains(why);
    }

    @Test
    void narrowRoutesBeforeWideOnesGetNoWarning() throws ConfigException {
        String routes = "routes: [{path: /a, methods: GET}, {path: /a}, {path: /ab}, {host: a.com}, {path: /}]";

        assertThat(Yaml.read(Yaml.POOL + routes).warnings()).isEmpty();
    }

    @Test
    void aMistakeUnderAnAnchorIsToldOnce() {
        assertThat(Yaml.errors("pools: {a: &a {servers: 1, host: x}, b: *a}\nroutes: [{pool: a}]"))
                .hasSize(1);
    }
}
