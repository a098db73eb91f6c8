# yaml-language-server: $schema=../headgate.schema.json
# At most 16 requests at the service. Up to 200 more wait their turn, for 2 seconds at most.
pools:
  app:
    servers: [http://127.0.0.1:9000]
    limit:
      policy: semaphore
      max-concurrent: 16
      queue:
        size: 200
        timeout: 2s
