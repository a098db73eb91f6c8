package headgate.perf;

import static org.assertj.core.api.Assertions.assertThat;

import headgate.perf.results.Results;
import headgate.perf.results.ResultsFile;
import headgate.perf.suite.OverheadSuite;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import picocli.CommandLine;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

class PerfCommandTest {
    /** Cut down from a real run. Users keep such files, so it must never be edited to suit new code. */
    private static final Path FORMAT_1 = Path.of("src/test/resources/results-format-1.json");

    private final StringWriter out = new StringWriter();
    private final StringWriter err = new StringWriter();

    @TempDir
    Path folder;

    @Test
    void drawsAFileOfTheFirstFormat() throws Exception {
        assertThat(report(Files.readString(FORMAT_1))).isZero();

        assertThat(out.toString())
                .contains(
                        "Answer:", "Overhead:", "Overload:", "Scale:", "Service:", "Simulate:", "engine: ", "policy: ");
        assertThat(folder.resolve("report.html"))
                .content()
                .contains("Use policy", "id=\"Threads\"", "<figure data-chart=")
                .containsSubsequence("id=\"Answer\"", "class=\"verdict\"", "id=\"Overhead\"")
                .doesNotContain("NaN ", " src=", "<link");
    }

    @Test
    void writesWhatItReads() throws Exception {
        Results results = ResultsFile.read(FORMAT_1);

        ResultsFile.write(results, folder.resolve("again.json"));

        assertThat(ResultsFile.read(folder.resolve("again.json"))).isEqualTo(results);
    }

    @Test
    void passesOverWhatALaterReleaseAddsAndAByteOrderMark() throws Exception {
        String json = Files.readString(FORMAT_1).replaceFirst("\\{", "{\"soak\": {\"hours\": 2},");

        assertThat(report("\uFEFF" + json.replace("\n", "\r\n"))).isZero();
    }

    @Test
    void everyTextInTheFileStaysText() throws Exception {
        String markup = Matcher.quoteReplacement("</script><marquee a=\\\"b\\\">\\u001b[2J");
        String json = Files.readString(FORMAT_1).replaceAll("(?<=: ?)\"([^\"]*)\"", "\"$1" + markup + "\"");

        assertThat(report(json)).isZero();

        assertThat(out.toString()).contains("<marquee").doesNotContain("\u001b");
        assertThat(folder.resolve("report.html"))
                .content()
                .contains("&lt;marquee a=&quot;b&quot;&gt;")
                .doesNotContain("<marquee", "a=\"b", "a=\\\"b");
    }

    @Test
    void textInTheFileAddsNoKeyToTheYaml() throws Exception {
        String json =
                Files.readString(FORMAT_1).replace("http://127.0.0.1:19471", "http://a']\\nadmin: ['0.0.0.0:1\\ud800");

        assertThat(report(json)).isZero();
        assertThat(out.toString().lines()).contains("    servers: ['http://a'']?admin: [''0.0.0.0:1?']");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            /overhead/proxies/1/small | cpuMicros | [30, -1, 30] | overhead.proxies.1.small.cpuMicros.1 is -1.0
            /overhead/proxies/1/small | cpuMicros | [1e308] | overhead.proxies.1.small.cpuMicros.0 is 1.0E308
            /overhead/proxies/1/small | cpuMicros | ["30"] | cpuMicros.0 is missing or of the wrong kind
            /overhead/proxies/1/small | perSecond | [3000] | overhead.proxies.1 lacks a round
            /overhead/proxies/1 | name | "nginx" | overhead.proxies has nginx twice
            /overhead/proxies/1 | name | 7 | overhead.proxies.1.name is missing or of the wrong kind
            /overload/scenarios/0/runs/1 | goodputPercent | [250] | runs.1.goodputPercent.0 is 250.0
            /overload/scenarios/0/runs/1 | goodputPercent | [] | runs.1.goodputPercent is empty
            /overload/scenarios/0/runs/1 | policy | "none" | runs has loom with none twice
            /overload/scenarios/1/runs/1 | policy | "other" | overload.scenarios.1.runs has other entries
            /overload/scenarios/0/runs/1 | timeline | [{"second": 1, "goodput": 1, "p50Millis": 1}] | runs.1.timeline has
            /overload | scenarios | [] | overload.scenarios is empty
            /service | saturation | null | service.saturation does not agree with service.ramp
            /service/saturation | maxConcurrent | 0 | service.saturation.maxConcurrent is 0
            /service/saturation | maxConcurrent | 1.5 | maxConcurrent is missing or of the wrong kind
            /service/ramp/0 | p50Millis | "NaN" | service.ramp.0.p50Millis is
            /service/trials/0 | p99Millis | [1] | service.trials.0 lacks a round
            """)
    void namesTheDamageInAFile(String parent, String key, String value, String message) throws Exception {
        JsonNode file = JsonMapper.shared().readTree(FORMAT_1);
        ((ObjectNode) file.at(parent)).set(key, JsonMapper.shared().readTree(value));

        assertThat(report(file.toString())).isEqualTo(2);
        assertThat(err.toString()).contains(message);
        assertThat(folder.resolve("report.html")).doesNotExist();
    }

    @Test
    void coresRunUnaskedOnlyWhereThereAreEnoughAndThereIsTime() {
        assertThat(Suite.usual(false, 4)).contains(Suite.CORES);
        assertThat(Suite.usual(false, 3)).doesNotContain(Suite.CORES);
        assertThat(Suite.usual(true, 64)).doesNotContain(Suite.CORES);
    }

    @Test
    void drawsThroughputAgainstCores() throws Exception {
        String cores = """
                {"cores": {"flags": [], "steps": [
                  {"cores": 1, "proxies": [{"name": "loom", "perSecond": [30, 30]}, {"name": "reactive", "perSecond": [40, 40]}]},
                  {"cores": 4, "proxies": [{"name": "loom", "perSecond": [120, 120]}, {"name": "reactive", "perSecond": [100, 100]}]}
                ]},""";

        assertThat(report(Files.readString(FORMAT_1).replaceFirst("\\{", cores)))
                .as(err.toString())
                .isZero();
        assertThat(out.toString()).contains("throughput on 4 cores (by 1.20 times)");
        assertThat(folder.resolve("report.html")).content().contains("&quot;x&quot;:[1.0,4.0]", "[30.0,120.0]");
    }

    @Test
    void refusesAFileWithNoSuite() throws Exception {
        ObjectNode file = (ObjectNode) JsonMapper.shared().readTree(FORMAT_1);

        assertThat(report(file.retain("format", "takenAt", "quick", "machine").toString()))
                .isEqualTo(2);
        assertThat(err.toString()).contains("holds no suite's results");
    }

    @Test
    void drawsAFileWithAnyOneKindOfListEmptyOrNamesTheList() throws Exception {
        JsonNode whole = JsonMapper.shared().readTree(FORMAT_1);
        Set<String> emptyInSomeRuns = Set.of("flags", "notRun", "proxies", "engines", "cpuMicros", "memoryMib");
        for (String key : listKeys(whole).distinct().toList()) {
            JsonNode cut = whole.deepCopy();
            cut.findValues(key).stream().filter(JsonNode::isArray).forEach(list -> ((ArrayNode) list).removeAll());

            if (emptyInSomeRuns.contains(key)) {
                assertThat(report(cut.toString())).as(key + err).isZero();
            } else {
                assertThat(report(cut.toString())).as(key).isEqualTo(2);
                assertThat(err.toString()).contains(key + " is empty");
            }
        }
        assertThat(out.toString()).contains("Verdict").doesNotContain("NaN", "Infinity");
    }

    @ParameterizedTest
    @CsvSource({"0, 1", "12, 0"})
    void drawsAFailedRunWithNoRecommendation(int goodputPercent, int status) throws Exception {
        JsonNode file = JsonMapper.shared().readTree(FORMAT_1);
        file.findValues("goodputPercent")
                .forEach(rounds -> ((ArrayNode) rounds).removeAll().add(goodputPercent));

        assertThat(report(file.toString())).isEqualTo(status);
        assertThat(out.toString()).contains("No recommendation").doesNotContain("pools:");
        assertThat(folder.resolve("report.html"))
                .content()
                .contains("No recommendation")
                .doesNotContain("Your file");
    }

    @ParameterizedTest
    @CsvSource({"true, 225", "false, 930"})
    void thePlanLeavesRoomWithinThePromisedTime(boolean quick, int seconds) {
        Measurement measurement = new Measurement(quick, _ -> true);
        Suite.usual(quick, 2).forEach(suite -> measurement.plan(suite, false, OverheadSuite.WORK));

        assertThat(measurement.length()).isLessThanOrEqualTo(Duration.ofSeconds(seconds));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {"format": 0} | no format number
            {"format": 2} | has format 2, which needs a later Headgate
            {"name": "a package"} | no format number
            '' | no format number
            {"format": 1, "takenAt": | not JSON
            {"format": 1, "format": 1} | Duplicate
            {"format": 1, "takenAt": "now", "quick": true} | machine is missing
            {"format": 1, "scale": {"engines": [null]}} | scale.engines.0 is missing
            """)
    void saysWhatIsWrongWithAFile(String json, String message) throws Exception {
        assertThat(report(json)).isEqualTo(2);
        assertThat(err.toString()).contains("results.json", message);
        assertThat(folder.resolve("report.html")).doesNotExist();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            overhed | is no suite
            overhead --only envoy | is not one of
            overhead --work quic | --work: 'quic' is not one of [plain, tls,
            overhead --work spring --only loom,nginx | no engine that can do [spring]
            threads --work tls | --work is for the suite overhead
            overload --only nginx | overload needs loom or reactive
            threads --out pom.xml | pom.xml is not a folder
            service | --to
            service --to ftp://127.0.0.1 | http or https URL
            service --to http://me:secret@127.0.0.1:1 | user name or password
            service --to 127.0.0.1:1 --max-rate 0 | --max-rate must be from 1
            service --to 127.0.0.1:1 --header secret | --header: a header needs a colon
            service --to 127.0.0.1:1 --header Content-Length:3 | Content-Length cannot be set
            service --to 127.0.0.1:1 --method G/T | --method: the method must be one word
            service --to 127.0.0.1:1/a --requests pom.xml | leave out --method, --body and the path
            service --to 127.0.0.1:1 --requests nowhere | --requests: nowhere is not a file
            --quick service --to 127.0.0.1:1 | must come right after 'perf'
            report nowhere.json | no such file
            """)
    void refusesBadUsageBeforeAnythingRuns(String arguments, String message) {
        assertThat(run(arguments.split(" "))).isEqualTo(2);
        assertThat(err.toString()).contains(message).doesNotContain(" left ");
    }

    private static Stream<String> listKeys(JsonNode node) {
        return Stream.concat(
                node.propertyStream()
                        .filter(entry -> entry.getValue().isArray())
                        .map(Map.Entry::getKey),
                node.valueStream().flatMap(PerfCommandTest::listKeys));
    }

    private int report(String json) throws Exception {
        return run(
                "report",
                Files.writeString(folder.resolve("results.json"), json).toString());
    }

    private int run(String... arguments) {
        return new CommandLine(new PerfCommand())
                .setOut(new PrintWriter(out, true))
                .setErr(new PrintWriter(err, true))
                .execute(arguments);
    }
}
