package headgate.perf.suite;

import java.io.IOException;
import java.net.URI;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** Running proxies whose lanes play side by side. The lane of each key has the service of the same index. */
interface OverloadTurn extends AutoCloseable {
    String name();

    List<LaneKey> keys();

    URI entrance(LaneKey key, int round);

    /** Each lane's limit now. Throws if a proxy has ended. */
    Function<LaneKey, Optional<Integer>> limits(int round) throws IOException;

    @Override
    void close();
}
