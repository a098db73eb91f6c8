package headgate.contract.harness;

import static headgate.contract.harness.Waiting.PATIENCE;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.spi.ToolProvider;

/** {@code headgate run} in a process of its own, for signals and the limits that the system sets on a process. */
public final class GatewayProcess implements AutoCloseable {
    private final Process process;
    private final Path log;

    /** @param setUp a shell command that sets what the process inherits */
    public GatewayProcess(Path file, String setUp) throws IOException {
        log = file.resolveSibling("gateway.log");
        ProcessBuilder builder = new ProcessBuilder(
                "sh",
                "-c",
                setUp + " && exec \"$@\"",
                "sh",
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:+UseSerialGC",
                "-XX:TieredStopAtLevel=1",
                // The tests in this JVM have the machine's cores, so these cover what an engine does with one.
                "-XX:ActiveProcessorCount=1",
                "--enable-native-access=ALL-UNNAMED",
                "headgate.cli.Main",
                "run",
                file.toString());
        builder.environment().put("CLASSPATH", classPathOfJars(file.getParent()));
        process = builder.redirectErrorStream(true).redirectOutput(log.toFile()).start();
    }

    /** As in the distribution. Loading a class from a folder takes a file descriptor, and from an open jar none. */
    private static String classPathOfJars(Path folder) {
        List<String> entries = new ArrayList<>();
        for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
            if (entry.endsWith(".jar")) {
                entries.add(entry);
            } else if (!entry.isEmpty() && Files.isDirectory(Path.of(entry))) {
                String jar = folder.resolve(entries.size() + ".jar").toString();
                ToolProvider tool = ToolProvider.findFirst("jar").orElseThrow();
                assertThat(tool.run(System.out, System.err, "-c0f", jar, "-C", entry, "."))
                        .isZero();
                entries.add(jar);
            }
        }
        return String.join(File.pathSeparator, entries);
    }

    public void signal(String name) throws IOException {
        Process kill = new ProcessBuilder("sh", "-c", "kill -" + name + " " + process.pid()).start();
        assertThat(kill.onExit()).succeedsWithin(PATIENCE).returns(0, Process::exitValue);
    }

    public int awaitExit() {
        assertThat(process.onExit()).succeedsWithin(PATIENCE);
        return process.exitValue();
    }

    public String log() throws IOException {
        return Files.readString(log);
    }

    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
    }
}
