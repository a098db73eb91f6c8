package headgate.cli;

import headgate.core.config.Config;
import headgate.core.http.ClientRequest;
import headgate.core.http.FieldSink;
import headgate.core.http.Forwarding;
import headgate.core.http.Peer;
import headgate.core.http.Protocol;
import headgate.core.http.RequestHead;
import headgate.core.http.Syntax;
import headgate.core.routing.Explanation;
import java.net.InetAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;

/** The request of {@code check --explain}. */
final class ExplainOptions {
    private static final Pattern REQUEST = Pattern.compile("(?:(\\S++) ++)?((?i:https?://)?)([^\\s#]++)(?:#\\S*+)?");

    @Option(
            names = "--explain",
            required = true,
            paramLabel = "'METHOD URL'",
            description = "Show which route this request takes, and the limits and pool that apply.")
    private String request = "";

    @Option(
            names = {"-H", "--header"},
            paramLabel = "'NAME: VALUE'",
            description = "A header of that request.")
    private List<String> headers = new ArrayList<>();

    @Option(names = "--client", paramLabel = "ADDRESS", description = "Where it comes from (default: 127.0.0.1).")
    private String client = "127.0.0.1";

    private record Head(String method, String target, List<String> lines) implements RequestHead {
        @Override
        public Protocol protocol() {
            return Protocol.HTTP_1_0;
        }

        @Override
        public boolean streamContinues() {
            return false;
        }

        @Override
        public void forEach(FieldSink sink) {
            for (String line : lines) {
                int colon = line.indexOf(':');
                sink.add(
                        colon < 0 ? "" : line.substring(0, colon),
                        Syntax.bytesOf(line.substring(colon + 1).strip()));
            }
        }
    }

    List<String> explain(Config config, CommandLine command) {
        Matcher typed = REQUEST.matcher(request.strip());
        String usage =
                "--explain takes a request such as 'GET https://shop.example.com/cart', and --header 'NAME: VALUE'";
        if (!typed.matches()) {
            throw new ParameterException(command, usage);
        }
        String scheme = typed.group(2).isEmpty() && !typed.group(3).startsWith("/") ? "http://" : typed.group(2);
        String method = typed.group(1) == null ? "GET" : typed.group(1);
        ClientRequest asked = new ClientRequest(new Head(method, Syntax.bytesOf(scheme + typed.group(3)), headers));
        if (asked.fault() != null) {
            throw new ParameterException(command, usage);
        }
        Peer peer = new Peer(address(command), scheme.equalsIgnoreCase("https://"));
        return Explanation.of(config, asked, Forwarding.of(asked, peer, config.trustedProxies()));
    }

    private InetAddress address(CommandLine command) {
        try {
            return InetAddress.ofLiteral(client);
        } catch (IllegalArgumentException _) {
            throw new ParameterException(command, "--client takes an IP address, such as 192.0.2.7");
        }
    }
}
