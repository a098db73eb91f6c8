package headgate.perf.report;

import headgate.perf.report.Block.Cell;
import headgate.perf.report.Block.Row;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import org.springframework.web.util.HtmlUtils;
import tools.jackson.databind.json.JsonMapper;

/** Draws a report as HTML. Text enters only through {@link #element} and {@link #escape}; charts need JavaScript. */
final class Page {
    private static final String ENGINES = """
            <ul><li><b>loom</b> runs each request on a virtual thread, on Undertow.
            <li><b>reactive</b> runs on event loops, on Spring Cloud Gateway and Netty.</ul>""";
    private static final String POLICIES = """
            <ul><li><b>bulkhead</b> refuses above a fixed limit; <b>semaphore</b> queues first.
            <li><b>gradient</b> moves its limit with the service's latency; <b>none</b> has no limit.</ul>""";

    private final StringBuilder out = new StringBuilder();

    String draw(String origin, Optional<Section> answer, Verdict verdict, List<Section> sections) {
        out.append("""
                <!doctype html>
                <html lang="en"><head><meta charset="utf-8">
                <meta name="viewport" content="width=device-width, initial-scale=1">
                <meta http-equiv="Content-Security-Policy"
                  content="default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'">
                <title>Headgate performance report</title>
                """);
        out.append("<style>" + uplot("dist/uPlot.min.css") + resource("report.css") + "</style></head><body><header>");
        element("h1", "Headgate performance report");
        out.append("<nav>");
        sections.forEach(section -> out.append("<a href=\"#" + section.name() + "\">" + section.name() + "</a>"));
        out.append("</nav>");
        element("p", origin);
        out.append("</header><main>\n");
        answer.ifPresent(this::section);
        verdict(verdict);
        sections.forEach(this::section);
        out.append("</main><script>/*\n" + uplot("LICENSE") + "*/\n" + uplot("dist/uPlot.iife.min.js"));
        return out.append("</script><script>" + resource("report.js") + "</script></body></html>\n")
                .toString();
    }

    private void verdict(Verdict verdict) {
        out.append("<div class=\"verdict\">");
        verdict.failure().ifPresent(failure -> {
            out.append("<article><h2>No recommendation</h2>");
            element("p", failure.cause());
            out.append("</article>\n");
        });
        for (Advice advice : verdict.advice()) {
            out.append("<article><h2>"
                    + (advice.choice().isPresent() ? "Use " + advice.key() : "The " + advice.key() + " is"));
            out.append(" <b>" + escape(advice.choice().orElse(Advice.NO_CHOICE)) + "</b></h2>");
            element("p", advice.reason());
            advice.caveats().forEach(caveat -> block(new Block.Warning(caveat)));
            advice.blocks().forEach(this::block);
            out.append(advice.key().equals("engine") ? ENGINES : POLICIES);
            out.append("</article>\n");
        }
        verdict.yaml().ifPresent(yaml -> {
            out.append("<article class=\"file\"><div><h2>Your file</h2><p>Save it as <code>headgate.yaml</code> with"
                    + " your service's address, and start it with <code>headgate run</code>.</p></div>");
            element("pre", yaml);
            out.append("</article>");
        });
        out.append("</div>\n");
    }

    private void section(Section section) {
        out.append("<section id=\"" + section.name() + "\">");
        out.append("<h2><b>" + section.name() + "</b> " + escape(section.title()) + "</h2>");
        section.blocks().forEach(this::block);
        out.append("</section>\n");
    }

    private void block(Block block) {
        switch (block) {
            case Block.Heading(String text) -> element("h3", text);
            case Block.Paragraph(String text) -> element("p", text);
            case Block.Warning(String text) -> out.append("<p class=\"warning\">" + escape(text) + "</p>\n");
            case Block.Table table -> table(table);
            case Block.Folded(String title, Block content) -> {
                out.append("<details>");
                element("summary", title);
                block(content);
                out.append("</details>");
            }
            case Block.Charts(List<Block.Chart> charts) -> {
                out.append("<div class=\"charts\">");
                charts.forEach(this::chart);
                out.append("</div>");
            }
        }
    }

    private void chart(Block.Chart chart) {
        out.append("<figure data-chart=\"" + escape(JsonMapper.shared().writeValueAsString(chart)) + "\">");
        element("figcaption", chart.title());
        out.append("</figure>");
    }

    private void table(Block.Table table) {
        out.append("<div class=\"scroll\"><table><thead><tr>");
        table.header().forEach(name -> element("th", name));
        out.append("</tr></thead><tbody>");
        for (Row row : table.rows()) {
            out.append(row.ours() ? "<tr class=\"ours\">" : "<tr>");
            element("th", row.name());
            for (int column = 0; column < row.cells().size(); column++) {
                cell(table.header().get(column + 1), row.cells().get(column), longestBar(table, column));
            }
            out.append("</tr>");
        }
        out.append("</tbody></table></div>\n");
    }

    /** A narrow screen has no room for a header row, so each cell carries its column's name. */
    private void cell(String column, Cell cell, double longestBar) {
        out.append("<td data-column=\"" + escape(column) + "\" class=\""
                + cell.tone().name().toLowerCase(Locale.ROOT) + "\">");
        out.append(escape(cell.text()));
        if (!cell.detail().isEmpty()) {
            out.append(" <small>" + escape(cell.detail()) + "</small>");
        }
        if (cell.bar() > 0) {
            out.append("<i style=\"width:" + Math.round(100 * cell.bar() / longestBar) + "%\"></i>");
        }
        out.append("</td>");
    }

    private static double longestBar(Block.Table table, int column) {
        return table.rows().stream()
                .filter(row -> column < row.cells().size())
                .mapToDouble(row -> row.cells().get(column).bar())
                .filter(Double::isFinite)
                .max()
                .orElse(1);
    }

    private void element(String tag, String text) {
        out.append("<" + tag + ">" + escape(text) + "</" + tag + ">\n");
    }

    private static String escape(String text) {
        return HtmlUtils.htmlEscape(text, "UTF-8");
    }

    private static String uplot(String file) {
        return resource("/META-INF/resources/webjars/uplot/1.6.30/" + file);
    }

    private static String resource(String name) {
        try (InputStream text = Objects.requireNonNull(Page.class.getResourceAsStream(name), name)) {
            return new String(text.readAllBytes(), StandardCharsets.UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
