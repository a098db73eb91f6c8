package headgate.core.config.yaml;

import static org.assertj.core.api.Assertions.assertThat;

import headgate.core.config.ConfigChanges;
import headgate.core.config.ConfigException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Listeners, buffers and Unix sockets in the file. */
class FrontDoorMistakesTest {
    private static final String EVERY_KEY = """
            listen: [80, {address: '[::1]:81', redirect-to-https: yes, https-port: 443, proxy-protocol: true}]
            trusted-proxies: 10.0.0.0/8
            compress: on
            spill: {folder: /, max: 2G}
            pools: {a: {servers: 'unix:/run/App.sock', buffer: {request: 1m}}}
            routes: [{compress: off}]
            """;

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            listen: []                                         | 1 to 100 listeners
            listen: [{proxy-protocol: false}]                  | 'address' is missing
            listen: [{adress: 80}]                             | did you mean 'address'?
            listen: [80, nowhere]                              | has no port
            listen: ['0.0.0.0:80', '[::]:80']                  | both IPv4 and IPv6
            listen: [80, 9901]                                 | different ports
            listen: [{address: 80, redirect-to-https: true}]   | https-port: 443
            listen: [{address: 80, https-port: 443}]           | add redirect-to-https
            listen: [{address: 80, proxy-protocol: true}]      | trusted-proxies: [10.0.0.0/8]
            compress: gzip                                     | neither true nor false
            routes: [{respond: {}, compress: true}]            | answers by itself
            """)
    void aMistakeHasItsLineAndItsFix(String line, String fix) {
        assertThat(Yaml.errors(Yaml.POOL + line)).singleElement().asString().contains(":2:", fix);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            servers: 1, buffer: true          | buffer: {request: 32MiB, response: 32MiB}
            servers: 1, buffer: {request: on} | is not a size
            servers: /run/app.sock            | write unix:/run/app.sock
            servers: 'unix:/'                 | names a folder
            """)
    void soHasAMistakeInAPool(String keys, String fix) {
        assertThat(Yaml.errors("pools: {app: {" + keys + "}}"))
                .singleElement()
                .asString()
                .contains(":1:", fix);
    }

    @ParameterizedTest
    @ValueSource(strings = {"unix:/run/App.sock", "UNIX:///run/App.sock", "http://unix:/run/App.sock:/"})
    void aSocketIsReadAsOtherProxiesSpellIt(String server) throws ConfigException {
        assertThat(Yaml.read("pools: {app: {servers: '" + server + "'}}").yaml())
                .contains("unix:/run/App.sock");
    }

    @Test
    void whatIsPrintedReadsTheSame() throws ConfigException {
        Reading reading = Yaml.read(EVERY_KEY);

        assertThat(Yaml.read(reading.yaml()).config()).isEqualTo(reading.config());
    }

    @Test
    void aReloadNamesWhatChanged() throws ConfigException {
        String next =
                EVERY_KEY.replace("443", "8443").replace("compress: on", "").replace("1m", "1k");

        assertThat(ConfigChanges.between(
                        Yaml.read(EVERY_KEY).config(), Yaml.read(next).config()))
                .containsExactly(
                        "listen.[0:0:0:0:0:0:0:1]:81.https-port: 443 -> 8443",
                        "compress: true -> false",
                        "pools.a.buffer.request: 1048576 -> 1024");
    }
}
