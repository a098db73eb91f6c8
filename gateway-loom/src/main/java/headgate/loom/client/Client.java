package headgate.loom.client;

import headgate.core.call.ClientConnection;
import headgate.loom.io.Link;

/** One client's connection: its link, and its place in the core's count. */
public record Client(Link link, ClientConnection connection) {}
