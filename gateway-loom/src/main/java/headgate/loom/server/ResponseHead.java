package headgate.loom.server;

import headgate.core.http.Fields;
import headgate.core.http.Protocol;
import headgate.loom.io.HeadReader;
import org.apache.hc.core5.http.ParseException;
import org.apache.hc.core5.http.ProtocolVersion;
import org.apache.hc.core5.http.message.BasicLineParser;
import org.apache.hc.core5.http.message.StatusLine;

/** The head of a server's response. */
public record ResponseHead(int status, String phrase, Protocol protocol, Fields fields) {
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
        return new ResponseHead(line.getStatusCode(), withoutControls(line.getReasonPhrase()), protocol, read.fields());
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
