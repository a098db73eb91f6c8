package headgate.core.call;

import headgate.core.config.HeaderRules;
import headgate.core.http.ClientRequest;
import headgate.core.http.Fields;
import headgate.core.http.Forwarding;
import headgate.core.http.HeaderEdits;
import headgate.core.http.Prefix;
import org.jspecify.annotations.Nullable;

/** What the file changes in the heads of a request and of its response. */
public record MessageEdits(
        HeaderEdits request, HeaderEdits response, @Nullable Prefix prefix) {
    public static final MessageEdits NONE = new MessageEdits(HeaderEdits.NONE, HeaderEdits.NONE, null);

    public MessageEdits then(HeaderRules requestRules, HeaderRules responseRules) {
        return new MessageEdits(request.then(requestRules), response.then(responseRules), prefix);
    }

    MessageEdits under(@Nullable Prefix cut) {
        return cut == null ? this : new MessageEdits(request, response, cut);
    }

    Fields toServer(Fields fields, ClientRequest asked, Forwarding forwarding) {
        return request.applyTo(
                prefix == null ? fields : prefix.tellServer(fields, asked, forwarding), asked, forwarding);
    }

    Fields fromServer(Fields fields, ClientRequest asked, Forwarding forwarding, String serverHost) {
        Fields mapped = prefix == null ? fields : prefix.mapLocation(fields, asked, forwarding, serverHost);
        return response.applyTo(mapped, asked, forwarding);
    }
}
