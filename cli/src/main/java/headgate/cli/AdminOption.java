package headgate.cli;

import headgate.core.config.ConfigException;
import headgate.core.config.yaml.Addresses;
import picocli.CommandLine.Option;

/** How {@code status} and {@code reload} find a gateway. The token is no flag, since others can read a command line. */
final class AdminOption {
    @Option(
            names = "--admin",
            paramLabel = "ADDRESS",
            description =
                    "The gateway's admin port (default: ${DEFAULT-VALUE}). Its token is read from HEADGATE_TOKEN.")
    private String address = "127.0.0.1:9901";

    AdminClient client() throws ConfigException {
        try {
            return new AdminClient(Addresses.socket(address.strip()), System.getenv("HEADGATE_TOKEN"));
        } catch (IllegalArgumentException e) {
            throw new ConfigException("headgate: --admin '" + address + "' " + e.getMessage());
        }
    }
}
