package headgate.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Arrays;

/** The demo's configuration. It is the demo's to rewrite only until the user has touched it. */
final class DemoFile {

    private final Path path;
    private String written;
    private boolean edited;

    /** With {@code token}, the admin port asks for the one in HEADGATE_TOKEN. */
    DemoFile(Path directory, URI service, int workers, boolean token) throws IOException {
        path = directory.resolve("headgate.yaml");
        written = """
                # The demo's gateway reloads this file whenever you save it.
                %spools:
                  shop:
                    servers: [%s]
                    limit:
                      policy: none
                      # The policies are none, gradient, semaphore and bulkhead.
                      # The last two need a number, such as the service's count of workers:
                      # max-concurrent: %d
                """.formatted(token ? "admin-token: ${HEADGATE_TOKEN}\n" : "", service, workers);
        Files.writeString(path, written);
    }

    Path path() {
        return path;
    }

    /** Once true, always true. */
    synchronized boolean edited() throws IOException {
        try {
            edited = edited || !Arrays.equals(Files.readAllBytes(path), written.getBytes(UTF_8));
        } catch (NoSuchFileException _) {
            // Some editors move the file away before they write it.
            edited = true;
        }
        return edited;
    }

    synchronized void switchToGradient() throws IOException {
        if (!edited()) {
            written = written.replace("policy: none", "policy: gradient");
            Files.move(Files.writeString(path.resolveSibling("next.yaml"), written), path, ATOMIC_MOVE);
        }
    }

    /** Leaves the user's own work in place. */
    synchronized void removeUnlessEdited() throws IOException {
        if (!edited()) {
            Files.delete(path);
            path.resolveSibling("").toFile().delete();
        }
    }
}
