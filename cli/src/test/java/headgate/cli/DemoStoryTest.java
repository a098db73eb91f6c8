package headgate.cli;

import static org.assertj.core.api.Assertions.assertThat;

import headgate.core.config.yaml.ConfigFile;
import headgate.limits.LimitSpec;
import headgate.limits.Limiter;
import headgate.limits.Policy;
import headgate.perf.load.Outcome;
import headgate.perf.load.Tally;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DemoStoryTest {
    private final StringWriter out = new StringWriter();
    private DemoFile file;
    private DemoStory story;

    @BeforeEach
    void begin(@TempDir Path directory) throws Exception {
        Path own = Files.createDirectory(directory.resolve("demo"));
        file = new DemoFile(own, URI.create("http://127.0.0.1:9000"), 10, false);
        story = new DemoStory(new PrintWriter(out), file, DemoService.PAGES);
        story.begin();
    }

    private LimitSpec limitInFile() throws Exception {
        return new ConfigFile(file.path()).load().pools().get("shop").limit().spec();
    }

    /** Clients that are all late under no limit, and otherwise served in 70 ms. */
    private void pass(int seconds, int atService) throws Exception {
        for (int second = 0; second < seconds; second++) {
            LimitSpec spec = limitInFile();
            Tally clients = new Tally();
            for (int i = 0; i < 3; i++) {
                clients.record(0, 70_000_000, spec.policy() == Policy.NONE ? Outcome.LATE : Outcome.OK);
            }
            try (Limiter limiter = Limiter.of(spec)) {
                story.advance(clients, 1, limiter.status(), atService);
            }
        }
    }

    @Test
    void comparesWhatItMeasuredWithinAMinuteEvenIfTheServiceIsSlowToRecover() throws Exception {
        assertThat(limitInFile().policy()).isEqualTo(Policy.NONE);
        pass(50, 1000);
        assertThat(limitInFile().policy()).isEqualTo(Policy.GRADIENT);
        assertThat(out.toString())
                .containsPattern("policy: none +0 served, +0 refused, +3 gave up; median latency over 1 s")
                .containsPattern("policy: gradient +3 served, +0 refused, +0 gave up; median latency 70 ms");

        file.removeUnlessEdited();
        assertThat(file.path().getParent()).doesNotExist();
    }

    @Test
    void theTokenServiceHasItsOwnRushAndDeadline() throws Exception {
        story = new DemoStory(new PrintWriter(out), file, DemoService.TOKENS);
        story.begin();
        pass(7, 0);
        assertThat(story.rate()).isEqualTo(100);
        pass(43, 1000);
        assertThat(out.toString())
                .contains("language model with 40 slots", "250% of what", "streaming")
                .containsPattern("policy: none +0 served, +0 refused, +3 gave up; median latency over 3 s")
                .containsPattern("policy: gradient +3 served");
    }

    @Test
    void anEditedFileIsNeitherRewrittenNorRemoved() throws Exception {
        pass(3, 0);
        String edited = Files.readString(file.path()).replace("# max-concurrent", "max-concurrent");
        Files.writeString(file.path(), edited);
        pass(60, 0);
        file.removeUnlessEdited();
        assertThat(file.path()).hasContent(edited);
        assertThat(out.toString()).containsOnlyOnce("You have edited the file").doesNotContain("In the same rush");
    }
}
