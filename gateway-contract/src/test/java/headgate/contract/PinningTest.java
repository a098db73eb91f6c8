package headgate.contract;

import static headgate.contract.harness.Http.get;
import static headgate.contract.harness.Http.noise;
import static headgate.contract.harness.Http.post;
import static headgate.contract.harness.Waiting.PATIENCE;
import static org.assertj.core.api.Assertions.assertThat;

import headgate.contract.harness.Contract;
import headgate.contract.harness.Waiting;
import headgate.contract.harness.Wire;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import jdk.jfr.Recording;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordingFile;
import org.junit.jupiter.api.Test;

/** No virtual thread holds on to its carrier while it waits, as Flight Recorder sees it. */
class PinningTest extends Contract {
    private static final String CONTROL = "pinned on purpose";

    @Test
    void noVirtualThreadIsPinnedUnderLoad() throws IOException, InterruptedException {
        start("pools.app.limit.max-concurrent: 4");
        server.answer(exchange -> exchange.ok(exchange.request().body()));
        Path events = folder.resolve("pinning.jfr");
        try (Recording recording = new Recording()) {
            recording.enable("jdk.VirtualThreadPinned").withoutThreshold().withStackTrace();
            recording.start();
            load();
            Thread.ofVirtual()
                    .name(CONTROL)
                    .start(PinningTest::sleepUnderANativeFrame)
                    .join();
            recording.dump(events);
        }

        List<RecordedEvent> pins = RecordingFile.readAllEvents(events).stream()
                .filter(event -> event.getEventType().getName().equals("jdk.VirtualThreadPinned"))
                .toList();
        assertThat(pins).as("the pin that shows the recording works").anyMatch(PinningTest::isControl);
        assertThat(pins).filteredOn(pin -> !isControl(pin) && !loadsAClass(pin)).isEmpty();
    }

    private void load() {
        String large = noise(300_000);
        Stream.generate(() -> Waiting.inBackground(() -> {
                    Wire client = connect();
                    for (int turn = 0; turn < 10; turn++) {
                        client.fetch(get("/")).assertOk("");
                        client.fetch(post("/", "small")).assertOk("small");
                        client.fetch(post("/", large)).assertOk(large);
                    }
                    return client;
                }))
                .limit(16)
                .toList()
                .forEach(client -> assertThat(client).succeedsWithin(PATIENCE));
    }

    /** A walk of the stack calls back from native code. */
    private static void sleepUnderANativeFrame() {
        StackWalker.getInstance().walk(frames -> {
            Waiting.pause(Duration.ofMillis(1));
            return frames.count();
        });
    }

    private static boolean isControl(RecordedEvent pin) {
        return CONTROL.equals(pin.getThread().getJavaName());
    }

    /** The JVM pins a thread that waits for a class to be loaded or linked. That happens once for each class. */
    private static boolean loadsAClass(RecordedEvent pin) {
        return pin.toString().contains("initialization")
                || pin.getStackTrace().getFrames().stream()
                        .anyMatch(frame ->
                                frame.getMethod().getName().matches("loadClass|<clinit>|linkCallSite|linkMethod"));
    }
}
