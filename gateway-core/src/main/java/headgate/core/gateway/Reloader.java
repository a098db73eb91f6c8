package headgate.core.gateway;

import headgate.core.config.Config;
import headgate.core.config.ConfigException;
import headgate.core.config.ConfigSource;
import java.lang.System.Logger.Level;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Runs reloads one at a time, whoever asks for them, and remembers how the last one went. */
final class Reloader {
    private static final System.Logger LOG = System.getLogger(Reloader.class.getName());

    interface Switch {
        /** Returns what changed. */
        List<String> to(Config next) throws ConfigException;
    }

    record History(
            long generation,
            @Nullable String error,
            @Nullable Instant at,
            List<String> changes,
            long failures) {}

    private final ConfigSource source;
    private final Switch gateway;
    private final WatchedFiles files;
    private volatile History history = new History(1, null, null, List.of(), 0);

    Reloader(ConfigSource source, Config config, Switch gateway) {
        this.source = source;
        this.gateway = gateway;
        this.files = new WatchedFiles(source.file(), config);
    }

    History history() {
        return history;
    }

    synchronized ReloadResult reload() {
        return reload(true);
    }

    /** Reloads if a file has changed and then stayed as it is. Call it a few times a second. */
    synchronized void poll() {
        if (files.settledAfterChange()) {
            reload(false);
        }
    }

    private ReloadResult reload(boolean asked) {
        History before = history;
        try {
            files.markRead();
            Config next = source.load();
            files.follow(next);
            List<String> changes = gateway.to(next);
            if (asked || !changes.isEmpty() || before.error != null) {
                history = new History(before.generation + 1, null, Instant.now(), changes, before.failures);
                LOG.log(
                        Level.INFO,
                        () -> "Reloaded: " + (changes.isEmpty() ? "nothing changed" : String.join("; ", changes)));
            }
            return new ReloadResult.Applied(history.generation, changes);
        } catch (ConfigException e) {
            String error = String.join("\n", e.errors());
            history = new History(before.generation, error, Instant.now(), before.changes, before.failures + 1);
            LOG.log(Level.ERROR, () -> "Not reloaded, and nothing has changed: " + String.join("; ", e.errors()));
            return new ReloadResult.Rejected(e.errors());
        }
    }
}
