package headgate.loom.server;

import headgate.core.http.Fields;
import headgate.core.http.Protocol;
import headgate.core.http.Syntax;
import headgate.loom.io.HeadReader;
import headgate.loom.io.Http2Head;
import io.undertow.util.StatusCodes;
import java.util.Objects;
import org.apache.hc.core5.http.ParseException;
import org.jspecify.annotations.Nullable;

/**
 * The head of a server's response.
 *
 * @param endsStream in HTTP/2, true if neither a body nor trailers follow
 */
public record ResponseHead(int status, String phrase, Protocol protocol, Fields fields, boolean endsStream) {
    static ResponseHead parse(HeadReader read) throws ParseException {
        String line = read.startLine().strip();
        int blank = line.indexOf(' ');
        Protocol protocol = HeadReader.version(line, 0, blank);
        String rest = line.substring(blank + 1).stripLeading();
        int digits = rest.indexOf(' ') < 0 ? rest.length() : rest.indexOf(' ');
        long status = Syntax.contentLength(rest.substring(0, digits));
        if (protocol == null || digits != 3 || status < 0) {
            throw new ParseException("Not a status line of HTTP/1");
        }
        String phrase = withoutControls(rest.substring(digits).stripLeading());
        return new ResponseHead((int) status, phrase, protocol, read.fields(), false);
    }

    /** Returns null if it is malformed. */
    static @Nullable ResponseHead of(Http2Head head) {
        long status = Syntax.contentLength(Objects.requireNonNullElse(head.pseudo(":status"), ""));
        if (head.isTooLarge() || status < 100 || status > 999 || status == 101 || (status < 200 && head.endsStream)) {
            return null;
        }
        return new ResponseHead(
                (int) status, StatusCodes.getReason((int) status), Protocol.HTTP_2, head.fields, head.endsStream);
    }

    boolean isInterim() {
        return status >= 100 && status < 200 && status != 101;
    }

    /** A reason phrase is optional, so one that could disturb a client's parser is left out. */
    private static String withoutControls(String phrase) {
        for (int i = 0; i < phrase.length(); i++) {
            char c = phrase.charAt(i);
            if ((c < ' ' && c != '\t') || c == 0x7f) {
                return "";
            }
        }
        return phrase;
    }
}
