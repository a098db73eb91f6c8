package headgate.core.config.yaml;

import headgate.core.config.Config;
import headgate.limits.internal.yaml.Form;
import headgate.limits.internal.yaml.Quantities;
import headgate.limits.internal.yaml.Section;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Reads {@code tracing}. */
final class TracingReader {
    private static final String EXAMPLE = "http://127.0.0.1:4318";
    private static final String TRACES = "/v1/traces";
    private static final int GRPC_PORT = 4317;
    private static final Form<URI> ENDPOINT = Form.of(TracingReader::endpoint);

    private TracingReader() {}

    static Config.@Nullable Tracing read(Section root) {
        Section tracing = root.optionalSection("tracing");
        if (tracing == null) {
            return null;
        }
        URI endpoint = tracing.required("endpoint", ENDPOINT, EXAMPLE);
        double sample = tracing.get("sample", Quantities.SHARE, 1.0);
        String service = tracing.get("service-name", Words.NAME, "headgate");
        if (endpoint != null && endpoint.getPort() == GRPC_PORT) {
            tracing.warn("endpoint", "4317 is the usual port of OTLP over gRPC; spans go over HTTP, usually to 4318");
        }
        return endpoint == null ? null : new Config.Tracing(endpoint, sample, service);
    }

    /** As in OTEL_EXPORTER_OTLP_ENDPOINT, the text is the collector's base URL. */
    private static URI endpoint(String text) {
        try {
            URI url = new URI(text.contains("://") ? text : "http://" + text);
            String scheme = String.valueOf(url.getScheme()).toLowerCase(Locale.ROOT);
            if (url.getHost() == null && String.valueOf(url.getRawAuthority()).contains("_")) {
                throw new IllegalArgumentException("has an underscore in its host, which the JDK's HTTP client refuses;"
                        + " give the collector an alias that has none");
            }
            if (scheme.matches("https?")
                    && url.getHost() != null
                    && url.getPort() <= 65_535
                    && url.getRawUserInfo() == null
                    && url.getRawQuery() == null
                    && url.getRawFragment() == null) {
                String path = url.getRawPath().replaceFirst("/+$", "");
                return new URI(scheme + "://" + url.getRawAuthority() + (path.endsWith(TRACES) ? path : path + TRACES));
            }
        } catch (URISyntaxException e) {
            throw new IllegalArgumentException("is not a URL such as " + EXAMPLE, e);
        }
        throw new IllegalArgumentException("must be an http or https URL with no user or query, such as " + EXAMPLE);
    }
}
