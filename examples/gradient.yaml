# yaml-language-server: $schema=../headgate.schema.json
# Finds the service's limit from its latency, and follows it as the service changes.
pools:
  app:
    servers: [http://127.0.0.1:9000]
    limit:
      policy: gradient
