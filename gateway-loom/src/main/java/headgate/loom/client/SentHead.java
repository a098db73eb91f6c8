package headgate.loom.client;

import headgate.core.http.FieldSink;
import headgate.core.http.Protocol;
import headgate.core.http.RequestHead;
import headgate.core.http.Syntax;
import headgate.loom.io.FieldList;

/** A request's head with its target and fields as they were sent, which Undertow's parsers do not keep. */
public record SentHead(String method, String target, Protocol protocol, FieldList fields, boolean streamContinues)
        implements RequestHead {
    @Override
    public void forEach(FieldSink sink) {
        fields.forEach(sink);
    }

    /** The body's declared length, or -1. The core refuses a request that declares it unclearly. */
    public long length() {
        String declared = fields.first("Content-Length");
        return declared == null ? -1 : Syntax.contentLength(declared);
    }
}
