# yaml-language-server: $schema=../../headgate.schema.json
# Undertow's handlers in front of a protected service. See docs/undertow.md.
engine: loom
undertow-handlers: handlers.conf

pools:
  app:
    servers: [http://127.0.0.1:9000]
