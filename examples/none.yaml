# yaml-language-server: $schema=../headgate.schema.json
# A plain proxy, to compare the other policies with.
pools:
  app:
    servers: [http://127.0.0.1:9000]
    limit:
      policy: none
