package headgate.core.admin;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Base64;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * The dashboard as one page that holds its script and style but no data, so that it can be shown to a browser that
 * has no token yet. Its policy lets only that script and that style run, by their hashes.
 */
final class DashboardPage {
    /** The version is the one in the root pom.xml. */
    private static final String UPLOT = "/META-INF/resources/webjars/uplot/1.6.30/dist/";

    private static final String STYLE = read(UPLOT + "uPlot.min.css", "dashboard.css");
    private static final String SCRIPT = read(
            UPLOT + "uPlot.iife.min.js", "dom.js", "words.js", "verdict.js", "charts.js", "panels.js", "dashboard.js");
    private static final String HTML = read("dashboard.html")
            .replace("<style></style>", "<style>" + STYLE + "</style>")
            .replace("<script></script>", "<script>" + SCRIPT + "</script>");
    private static final String POLICY = "default-src 'none'; script-src " + hash(SCRIPT) + "; style-src " + hash(STYLE)
            + "; connect-src 'self'; img-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
            + "; require-trusted-types-for 'script'";

    private DashboardPage() {}

    static AdminResponse answer(int status) {
        return new AdminResponse(status, "text/html; charset=utf-8", HTML, Map.of("Content-Security-Policy", POLICY));
    }

    /** A browser turns every line end into a line feed before it hashes. */
    private static String read(String... resources) {
        return Stream.of(resources).flatMap(DashboardPage::lines).collect(joining("\n"));
    }

    private static Stream<String> lines(String resource) {
        try (InputStream in = Objects.requireNonNull(DashboardPage.class.getResourceAsStream(resource), resource)) {
            return new String(in.readAllBytes(), UTF_8).lines();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static String hash(String source) {
        try {
            byte[] digest = MessageDigest.getInstance("SHA-256").digest(source.getBytes(UTF_8));
            return "'sha256-" + Base64.getEncoder().encodeToString(digest) + "'";
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("Every JDK has SHA-256", e);
        }
    }
}
