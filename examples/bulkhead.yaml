# yaml-language-server: $schema=../headgate.schema.json
# At most 16 requests at the service. The next one gets a 503 at once.
pools:
  app:
    servers: [http://127.0.0.1:9000]
    limit:
      policy: bulkhead
      max-concurrent: 16
