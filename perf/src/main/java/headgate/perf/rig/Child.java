package headgate.perf.rig;

import java.io.IOException;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;

/** A process that a {@link Lab} started. */
public final class Child implements AutoCloseable {
    private static final Duration START_TIMEOUT = Duration.ofMinutes(2);
    private static final int LOG_LINES_SHOWN = 10;

    private final long startNanos = System.nanoTime();
    private final String name;
    private final Process process;
    private final Path log;

    Child(String name, ProcessBuilder builder, Path log) throws IOException {
        this.name = name;
        this.process = builder.start();
        this.log = log;
    }

    public Usage usage() {
        return new Usage(process.toHandle(), process.children().toList());
    }

    public long pid() {
        return process.pid();
    }

    /** Returns the milliseconds from the process's start until it was ready. */
    double await(BooleanSupplier ready) throws IOException, InterruptedException {
        while (!ready.getAsBoolean()) {
            checkAlive();
            if (System.nanoTime() - startNanos > START_TIMEOUT.toNanos()) {
                throw failure("was not ready within " + START_TIMEOUT.toSeconds() + " s");
            }
            Thread.sleep(10);
        }
        return (System.nanoTime() - startNanos) / 1e6;
    }

    void awaitAnswer(URI uri) throws IOException, InterruptedException {
        await(() -> Probe.answers(uri));
    }

    /** Throws, with the end of its output, if it has ended. */
    public void checkAlive() throws IOException {
        if (!process.isAlive()) {
            throw failure("ended with status " + process.exitValue());
        }
    }

    /** Waits for it to end, and returns all that it printed. */
    String awaitOutput() throws IOException, InterruptedException {
        process.waitFor();
        return output();
    }

    void askToEnd() {
        process.destroy();
    }

    /** Returns once it has ended. It gets a moment to tidy up, but not to drain. */
    @Override
    public void close() {
        if (!process.isAlive()) {
            return;
        }
        process.descendants().forEach(ProcessHandle::destroyForcibly);
        askToEnd();
        process.onExit().completeOnTimeout(process, 500, TimeUnit.MILLISECONDS).join();
        process.destroyForcibly().onExit().join();
    }

    private String output() throws IOException {
        return new String(Files.readAllBytes(log), StandardCharsets.UTF_8);
    }

    private IOException failure(String what) throws IOException {
        List<String> lines =
                output().lines().filter(line -> !line.startsWith("\tat ")).toList();
        List<String> last = lines.subList(Math.max(0, lines.size() - LOG_LINES_SHOWN), lines.size());
        return new IOException(name + " " + what + (last.isEmpty() ? "" : ":\n" + String.join("\n", last)));
    }
}
