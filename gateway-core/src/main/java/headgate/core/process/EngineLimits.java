package headgate.core.process;

import headgate.core.config.Config;
import headgate.core.config.ConfigException;
import headgate.core.config.ConfigSource;
import headgate.core.config.PoolConfig;
import headgate.core.gateway.Engine;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** Refuses, at start and on reload, what the running engine cannot do. */
final class EngineLimits {
    private EngineLimits() {}

    static Config checked(Config config, Engine engine) throws ConfigException {
        for (PoolConfig pool : config.pools().values()) {
            if (pool.protocol() == PoolConfig.ServerProtocol.HTTP2 && !engine.speaksHttp2ToServers()) {
                throw new ConfigException("pools." + pool.name() + ".protocol: the "
                        + config.engine().word() + " engine speaks only http1 to servers");
            }
        }
        return config;
    }

    static ConfigSource checking(ConfigSource source, Engine engine) {
        return new ConfigSource() {
            @Override
            public Config load() throws ConfigException {
                return checked(source.load(), engine);
            }

            @Override
            public @Nullable Path file() {
                return source.file();
            }
        };
    }
}
