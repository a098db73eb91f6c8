package headgate.loom;

import headgate.core.call.Failure;
import headgate.core.http.Fields;
import headgate.core.http.Protocol;
import headgate.core.http.WireLimits;
import java.io.IOException;
import org.apache.hc.core5.http.HttpException;
import org.apache.hc.core5.http.ProtocolVersion;
import org.apache.hc.core5.http.message.BasicLineParser;
import org.apache.hc.core5.http.message.StatusLine;
import org.apache.hc.core5.util.CharArrayBuffer;

/** The head of a server's final response, or of its 101. */
record ResponseHead(int status, String phrase, Protocol protocol, Fields fields) {
    /** Reads past interim responses. They count towards the bound on the head's size. */
    static ResponseHead read(Incoming in) throws Cut {
        in.expectHead(WireLimits.MAX_RESPONSE_HEAD);
        try {
            ResponseHead head = readOne(in);
            while (head.status >= 100 && head.status < 200 && head.status != 101) {
                head = readOne(in);
            }
            return head;
        } catch (Cut cut) {
            throw cut.failure() == Failure.SERVER_CLOSED && in.begun() ? new Cut(Failure.BAD_RESPONSE) : cut;
        } catch (IOException | HttpException | IllegalArgumentException e) {
            throw new Cut(Failure.BAD_RESPONSE);
        }
    }

    private static ResponseHead readOne(Incoming in) throws IOException, HttpException {
        CharArrayBuffer text = new CharArrayBuffer(32);
        while (text.isEmpty()) {
            in.readLine(text, Incoming.UNUSED);
        }
        StatusLine line = BasicLineParser.INSTANCE.parseStatusLine(text);
        ProtocolVersion version = line.getProtocolVersion();
        Protocol protocol = Protocol.ofStartLine(version.getMajor(), version.getMinor());
        if (protocol == null) {
            throw new Cut(Failure.BAD_RESPONSE);
        }
        return new ResponseHead(
                line.getStatusCode(),
                withoutControls(line.getReasonPhrase()),
                protocol,
                ParsedFields.read(in, Incoming.UNUSED));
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
