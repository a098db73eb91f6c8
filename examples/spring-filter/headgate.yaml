# Headgate's own file. docs/spring.md says how to build and run this example.
engine: reactive
spring-config: application.yaml

pools:
  app:
    servers: [http://127.0.0.1:9000]
