package headgate.perf.rig;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.springframework.util.FileSystemUtils;

/** Owns a scratch folder and every process that a run starts. Closing it, or Ctrl-C, leaves none of them behind. */
public final class Lab implements AutoCloseable {
    private final Path folder;
    private final List<Child> children = new ArrayList<>();
    private boolean closed;

    public Lab() throws IOException {
        folder = Files.createTempDirectory("headgate-perf");
        Runtime.getRuntime().addShutdownHook(new Thread(this::close, "perf-cleanup"));
    }

    /** A loopback port that nothing listens on now. */
    public static int freePort() throws IOException {
        try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return socket.getLocalPort();
        }
    }

    /** Once true, a process that ends is not reported as a failure. */
    public synchronized boolean isClosed() {
        return closed;
    }

    Path folder() {
        return folder;
    }

    /** Writes a new file whose name ends in {@code name}. */
    synchronized Path write(String name, String text) throws IOException {
        return Files.writeString(Files.createTempFile(folder, null, "-" + name), text);
    }

    /** Writes the resource of that name, with each {@code {key}} in it replaced by its value. */
    Path fillIn(String resource, Map<String, String> values) throws IOException {
        try (InputStream template = Objects.requireNonNull(Lab.class.getResourceAsStream(resource), resource)) {
            return write(resource, fill(new String(template.readAllBytes(), StandardCharsets.UTF_8), values));
        }
    }

    static String fill(String template, Map<String, String> values) {
        String text = template;
        for (var value : values.entrySet()) {
            text = text.replace("{" + value.getKey() + "}", value.getValue());
        }
        return text;
    }

    synchronized Child start(String name, List<String> command, Map<String, String> environment) throws IOException {
        if (closed) {
            throw new IOException("the run was stopped");
        }
        Path log = Files.createTempFile(folder, name, ".log");
        ProcessBuilder builder = new ProcessBuilder(command)
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile());
        builder.environment().putAll(environment);
        Child child = new Child(name, builder, log);
        children.add(child);
        return child;
    }

    @Override
    public synchronized void close() {
        closed = true;
        children.forEach(Child::askToEnd);
        children.forEach(Child::close);
        children.clear();
        try {
            FileSystemUtils.deleteRecursively(folder);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
