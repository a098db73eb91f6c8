package headgate.perf.load;

/** How a load uses its connections. */
public enum Protocol {
    /** HTTP/1.1 on kept-alive connections. */
    HTTP1,
    /** HTTP/1.1 with a new connection for each request. */
    HTTP1_ONCE,
    /** By ALPN under TLS, and else by prior knowledge. Several callers share a connection. */
    HTTP2
}
