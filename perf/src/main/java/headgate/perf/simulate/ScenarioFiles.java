package headgate.perf.simulate;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import org.snakeyaml.engine.v2.api.Load;
import org.snakeyaml.engine.v2.api.LoadSettings;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/**
 * Reads the scenarios, one YAML file a family. The keys are the components of {@link Scenario}, {@link Stage} and {@link Work}, with
 * these short forms:
 *
 * <ul>
 *   <li>{@code scored: [from, to]}.
 *   <li>A stage keeps whatever it does not name from the one before.
 *   <li>A stage with {@code gradually: true} is reached in small steps of {@code load} and {@code ms}.
 *   <li>{@code repeat: {from: 20, every: 5}} plays the stages from second 20 on again every 5 seconds.
 * </ul>
 */
final class ScenarioFiles {
    static final List<String> FAMILIES = List.of(
            "healthy",
            "start-up",
            "overload",
            "sizes",
            "shapes",
            "thrashing",
            "capacity",
            "speed",
            "freezes",
            "errors",
            "replicas",
            "short",
            "slowing",
            "untidy",
            "fresh");

    private static final double GRADUAL_STEP_SECONDS = 2;
    private static final JsonMapper JSON = JsonMapper.builder()
            .enable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
            .build();
    private static final ObjectNode SCENARIO_DEFAULTS = JSON.readValue("""
            {"deadline": 1, "shards": 1, "thrash": 0, "backlog": 2147483647, "refusalCostMs": 0, "networkMs": 0,
             "replicas": 1, "errorsAre": "OVERLOADED", "attempts": 1, "retryMs": 0, "kinds": [{}],
             "senders": [{"share": 1, "priority": "NORMAL"}]}""", ObjectNode.class);
    private static final ObjectNode STAGE_DEFAULTS = JSON.readValue("""
            {"at": 0, "sigma": 0.5, "slowShare": 0, "slowMs": 0, "errors": 0, "frozen": false, "mix": [1],
             "servers": []}""", ObjectNode.class);
    private static final ObjectNode KIND_DEFAULTS = JSON.readValue("""
            {"path": "/", "cost": 1, "headFirst": false, "pieces": 0, "gapMs": 0, "idleMs": 0, "idleSpread": 0}""", ObjectNode.class);

    private ScenarioFiles() {}

    static List<Scenario> all() {
        return FAMILIES.stream().flatMap(family -> family(family).stream()).toList();
    }

    static List<Scenario> family(String family) {
        try (InputStream file = requireNonNull(ScenarioFiles.class.getResourceAsStream(family + ".yaml"), family)) {
            JsonNode entries = JSON.valueToTree(new Load(LoadSettings.builder().build()).loadFromInputStream(file));
            return entries.valueStream()
                    .map(entry -> scenario(family, (ObjectNode) entry))
                    .toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static Scenario scenario(String family, ObjectNode entry) {
        JsonNode scored = entry.remove("scored");
        double to = scored.get(1).asDouble();
        List<Stage> stages = stages(entry.get("stages"));
        JsonNode repeat = entry.remove("repeat");
        if (repeat != null) {
            repeat(stages, repeat.get("from").asDouble(), repeat.get("every").asDouble(), to);
        }
        ObjectNode whole = SCENARIO_DEFAULTS.deepCopy().setAll(entry);
        whole.put("family", family).put("from", scored.get(0).asDouble()).put("to", to);
        List<ObjectNode> kinds = whole.get("kinds")
                .valueStream()
                .map(kind -> KIND_DEFAULTS.deepCopy().setAll((ObjectNode) kind))
                .toList();
        whole.set("kinds", JSON.valueToTree(kinds));
        whole.set("stages", JSON.valueToTree(stages));
        return JSON.treeToValue(whole, Scenario.class);
    }

    private static List<Stage> stages(JsonNode changes) {
        List<Stage> stages = new ArrayList<>();
        ObjectNode current = STAGE_DEFAULTS.deepCopy();
        for (JsonNode change : changes) {
            current.setAll((ObjectNode) change);
            JsonNode gradually = current.remove("gradually");
            Stage stage = JSON.treeToValue(current, Stage.class);
            if (gradually != null && gradually.asBoolean()) {
                approach(stages, stage);
            }
            stages.add(stage);
        }
        return stages;
    }

    private static void approach(List<Stage> stages, Stage goal) {
        Stage start = stages.getLast();
        for (double at = start.at() + GRADUAL_STEP_SECONDS; at < goal.at(); at += GRADUAL_STEP_SECONDS) {
            double way = (1 - Math.cos(Math.PI * (at - start.at()) / (goal.at() - start.at()))) / 2;
            stages.add(start.moved(
                    at,
                    start.load() + way * (goal.load() - start.load()),
                    start.ms() + way * (goal.ms() - start.ms())));
        }
    }

    private static void repeat(List<Stage> stages, double from, double every, double to) {
        List<Stage> cycle = stages.stream().filter(stage -> stage.at() >= from).toList();
        for (double shift = every; from + shift <= to + every; shift += every) {
            for (Stage stage : cycle) {
                stages.add(stage.moved(stage.at() + shift, stage.load(), stage.ms()));
            }
        }
    }
}
