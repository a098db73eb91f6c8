package headgate.core.tls;

import headgate.core.config.Config;
import headgate.core.config.ConfigException;
import headgate.core.config.PoolConfig;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** When the certificates that the gateway presents, to clients or to servers, stop being valid. */
public final class Expiries {
    private Expiries() {}

    /** For each file, the first end of any certificate in its chain. */
    public static Map<Path, Instant> of(Config config) throws ConfigException {
        List<Path> files = new ArrayList<>();
        config.certificates().forEach(served -> files.add(served.cert()));
        for (PoolConfig pool : config.pools().values()) {
            if (pool.tls() != null && pool.tls().cert() != null) {
                files.add(pool.tls().cert());
            }
        }
        Map<Path, Instant> ends = new HashMap<>();
        for (Path file : files) {
            PemFiles.certificates(file).stream()
                    .map(certificate -> certificate.getNotAfter().toInstant())
                    .min(Comparator.naturalOrder())
                    .ifPresent(end -> ends.put(file, end));
        }
        return Map.copyOf(ends);
    }
}
