package headgate.reactive.server;

import headgate.core.http.Fields;
import headgate.core.http.Protocol;

/** A response's head as a codec parsed it. The core checks it. */
public record ResponseHead(int status, String phrase, Protocol protocol, Fields fields, boolean endsStream) {}
