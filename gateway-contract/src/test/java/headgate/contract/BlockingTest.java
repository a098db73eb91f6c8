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

/** No wait holds up a thread that other requests need, as Flight Recorder sees it. */
class BlockingTest extends Contract {
    private static final String CONTROL = "blocks on purpose";

    @Test
    void noVirtualThreadIsPinnedUnderLoad() throws IOException, InterruptedException {
        List<RecordedEvent> pins = recordUnderLoad("jdk.VirtualThreadPinned");

        assertThat(pins).as("the pin that shows the recording works").anyMatch(BlockingTest::isControl);
        assertThat(pins).filteredOn(pin -> !isControl(pin) && !loadsAClass(pin)).isEmpty();
    }

    @Test
    void noEventLoopSleepsWaitsOrTouchesAFile() throws IOException, InterruptedException {
        List<RecordedEvent> blocks = recordUnderLoad(
                "jdk.ThreadSleep", "jdk.ThreadPark", "jdk.JavaMonitorWait", "jdk.FileRead", "jdk.FileWrite");

        assertThat(blocks).as("the sleep that shows the recording works").anyMatch(BlockingTest::isControl);
        assertThat(Thread.getAllStackTraces().keySet()).anyMatch(thread -> isEventLoop(thread.getName()));
        assertThat(blocks)
                .filteredOn(block -> block.getThread() != null
                        && isEventLoop(block.getThread().getJavaName()))
                .filteredOn(block -> !loadsAClass(block) && !awaitsAShortLock(block))
                .isEmpty();
    }

    private List<RecordedEvent> recordUnderLoad(String... kinds) throws IOException, InterruptedException {
        start("pools.app.limit.max-concurrent: 4", "access-log: access.log");
        server.answer(exchange -> exchange.ok(exchange.request().body()));
        // Threads that first use a class together meet at locks inside the JVM, which is no wait of ours.
        load();
        Path events = folder.resolve("events.jfr");
        try (Recording recording = new Recording()) {
            for (String kind : kinds) {
                recording.enable(kind).withoutThreshold().withStackTrace();
            }
            recording.start();
            load();
            Thread.ofVirtual()
                    .name(CONTROL)
                    .start(BlockingTest::sleepUnderANativeFrame)
                    .join();
            recording.dump(events);
        }
        return RecordingFile.readAllEvents(events).stream()
                .filter(event -> List.of(kinds).contains(event.getEventType().getName()))
                .toList();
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

    private static boolean isControl(RecordedEvent event) {
        return event.getThread() != null && CONTROL.equals(event.getThread().getJavaName());
    }

    private static boolean isEventLoop(String thread) {
        return thread != null && (thread.startsWith("headgate-reactive") || thread.startsWith("headgate I/O"));
    }

    /** Such as the one in the access log's queue, which nobody holds while waiting. */
    private static boolean awaitsAShortLock(RecordedEvent event) {
        return event.hasField("parkedClass")
                && event.getClass("parkedClass") != null
                && event.getClass("parkedClass").getName().contains("ReentrantLock$");
    }

    /** The JVM reads a class from its file, and holds up other threads that need it. That happens once for each. */
    private static boolean loadsAClass(RecordedEvent event) {
        return event.toString().contains("initialization")
                || event.getStackTrace().getFrames().stream()
                        .anyMatch(frame ->
                                frame.getMethod().getName().matches("loadClass|<clinit>|linkCallSite|linkMethod"));
    }
}
