package headgate.loom.server;

import headgate.core.http.Fields;
import headgate.core.http.Protocol;
import headgate.core.http.Syntax;
import headgate.loom.io.HeadReader;
import headgate.loom.io.Http2Head;
import io.undertow.util.StatusCodes;
import java.util.Objects;
import org.apache.hc.core5.http.ParseException;
import org.apache.hc.core5.http.ProtocolVersion;
import org.apache.hc.core5.http.message.BasicLineParser;
import org.apache.hc.core5.http.message.StatusLine;
import org.jspecify.annotations.Nullable;

/**
 * The head of a server's response.
 *
 * @param endsStream in HTTP/2, true if neither a body nor trailers follow
 */
public record ResponseHead(int status, String phrase, Protocol protocol, Fields fields, boolean endsStream) {
    static ResponseHead parse(HeadReader read) throws ParseException {
        StatusLine line;
        try {
            line = BasicLineParser.INSTANCE.parseStatusLine(read.startLine());
        } catch (IllegalArgumentException negativeNumber) {
            throw new ParseException("Not a status line");
        }
        ProtocolVersion version = line.getProtocolVersion();
        Protocol protocol = Protocol.ofStartLine(version.getMajor(), version.getMinor());
        if (protocol == null) {
            throw new ParseException("Not HTTP/1");
        }
        return new ResponseHead(
                line.getStatusCode(), withoutControls(line.getReasonPhrase()), protocol, read.fields(), false);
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

    /** A phrase means nothing, so one that could disturb a client's parser is left out. */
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
