package headgate.limits.internal.yaml;

import java.util.regex.Pattern;
import org.snakeyaml.engine.v2.exceptions.Mark;
import org.snakeyaml.engine.v2.exceptions.MarkedYamlEngineException;
import org.snakeyaml.engine.v2.exceptions.ReaderException;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;

/** Says why text is not YAML, in our own words: the parser's messages quote the text, which may hold a secret. */
final class SyntaxErrors {
    private static final Pattern TAB_INDENT = Pattern.compile("^ *+\\t");
    private static final Pattern BARE_VARIABLE = Pattern.compile("(?:^|[\\[,:]\\s|\\[|,)[^'\"\\s]*\\$\\{");
    private static final Pattern BARE_IPV6 = Pattern.compile("\\[[0-9a-fA-F]*:[0-9a-fA-F:.]*]");
    private static final Pattern TIGHT_COLON = Pattern.compile("^[\\s-]*+[\\w-]++:\\S");

    private SyntaxErrors() {}

    static YamlException explain(YamlEngineException error, String source, String text) {
        if (error instanceof ReaderException unreadable) {
            int at = Math.max(0, text.indexOf(unreadable.getCodePoint()));
            return new YamlException(
                    Place.after(source, text.substring(0, at)),
                    "the character U+%04X is not allowed in YAML; is this a text file in UTF-8?"
                            .formatted(unreadable.getCodePoint()));
        }
        if (!(error instanceof MarkedYamlEngineException marked)
                || marked.getProblemMark().isEmpty()) {
            return new YamlException(new Place(source, 1, 1), "this is not valid YAML");
        }
        Mark problem = marked.getProblemMark().get();
        Mark opening = marked.getContextMark().orElse(problem);
        String context = String.valueOf(marked.getContext());
        String what = String.valueOf(marked.getProblem());
        String line = lineOf(problem, text);
        String previous = problem.getLine() == 0 ? "" : lineAt(problem.getLine() - 1, text);

        if (line.startsWith("```")) {
            return at(problem, source, "this is a Markdown code fence; remove it, and the one at the other end");
        }
        if (what.contains("escape")) {
            return at(problem, source, "inside double quotes a backslash starts an escape; use single quotes");
        }
        if (context.contains("quoted scalar")) {
            return at(opening, source, "this quote is never closed");
        }
        if (TAB_INDENT.matcher(line).find() && !context.contains("flow")) {
            return at(problem, source, "this line is indented with a tab; YAML needs spaces");
        }
        if (context.contains("flow") && BARE_VARIABLE.matcher(line).find()) {
            return at(problem, source, "inside [] or {} a value with a variable needs quotes, as in [\"${NAME}\"]");
        }
        if (BARE_IPV6.matcher(line).find()) {
            return at(problem, source, "a value with an IPv6 address needs quotes, as in \"[::1]:8080\"");
        }
        if (context.contains("alias") || context.contains("anchor")) {
            return at(opening, source, "text that starts with * or & needs quotes");
        }
        if (context.contains("flow")) {
            return at(
                    problem,
                    source,
                    "expected a comma, or the end of the [] or {} that is open on line " + (opening.getLine() + 1));
        }
        if (context.contains("simple key")) {
            return at(opening, source, "expected 'key: value', with a colon and a space after the key");
        }
        if (what.contains("mapping values are not allowed")) {
            return TIGHT_COLON.matcher(previous).find()
                    ? new YamlException(new Place(source, problem.getLine(), 1), "put a space after this line's colon")
                    : at(problem, source, "a key cannot start here; check this line's indentation and the colon above");
        }
        if (context.contains("block")) {
            return at(problem, source, "this does not line up with what is above it; check the indentation and quotes");
        }
        return at(problem, source, "this is not valid YAML; text that starts with a symbol needs quotes");
    }

    private static YamlException at(Mark mark, String source, String message) {
        return new YamlException(new Place(source, mark.getLine() + 1, mark.getColumn() + 1), message);
    }

    private static String lineOf(Mark mark, String text) {
        return lineAt(mark.getLine(), text);
    }

    /** Only its start, which keeps the patterns quick on a file of one long line. */
    private static String lineAt(int index, String text) {
        String line = text.lines().skip(index).findFirst().orElse("");
        return line.substring(0, Math.min(line.length(), 1000));
    }
}
