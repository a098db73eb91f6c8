package headgate.core.gateway;

import headgate.core.config.Config;
import headgate.core.config.ListenerConfig;
import headgate.core.config.PoolConfig;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Notices when the file or one of its certificates is saved. It looks at what each path leads to now, so a write, an
 * editor's rename and a swap of any symbolic link on the way all look alike, on any file system.
 */
final class WatchedFiles {
    /** A file that is still being written changes between looks, and may be valid as far as it goes. */
    private static final int QUIET_LOOKS = 2;

    private record Stamp(@Nullable Object inode, FileTime modified, long size) {
        static final Stamp MISSING = new Stamp(null, FileTime.fromMillis(0), -1);
    }

    private final @Nullable Path file;
    private final Set<Path> paths = new HashSet<>();

    /** Starts empty: the files may have changed since they were first read, so they are read once more. */
    private final Map<Path, Stamp> read = new HashMap<>();

    private Map<Path, Stamp> lastSeen = Map.of();
    private int quietLooks;

    WatchedFiles(@Nullable Path file, Config config) {
        // A pipe cannot be read twice.
        this.file = file != null && Files.isRegularFile(file) ? file : null;
        follow(config);
    }

    /** Watches the certificates and the error page that this configuration names. */
    void follow(Config config) {
        paths.clear();
        if (file == null) {
            return;
        }
        paths.add(file);
        watch(config.errorPage());
        for (ListenerConfig.Certificate files : config.certificates()) {
            watch(files.cert());
            watch(files.key());
        }
        for (PoolConfig pool : config.pools().values()) {
            if (pool.tls() != null) {
                watch(pool.tls().ca());
                watch(pool.tls().cert());
                watch(pool.tls().key());
            }
        }
        read.keySet().retainAll(paths);
    }

    /** Call it before reading, so that a save during the read is not missed. */
    void markRead() {
        read.putAll(look());
    }

    boolean settledAfterChange() {
        Map<Path, Stamp> seen = look();
        quietLooks = seen.equals(lastSeen) ? Math.min(quietLooks + 1, QUIET_LOOKS) : 0;
        lastSeen = seen;
        return quietLooks == QUIET_LOOKS && !seen.equals(read);
    }

    private void watch(@Nullable Path path) {
        if (path != null) {
            paths.add(path);
        }
    }

    private Map<Path, Stamp> look() {
        Map<Path, Stamp> stamps = new HashMap<>();
        for (Path path : paths) {
            try {
                BasicFileAttributes attributes = Files.readAttributes(path, BasicFileAttributes.class);
                stamps.put(path, new Stamp(attributes.fileKey(), attributes.lastModifiedTime(), attributes.size()));
            } catch (IOException _) {
                stamps.put(path, Stamp.MISSING);
            }
        }
        return stamps;
    }
}
