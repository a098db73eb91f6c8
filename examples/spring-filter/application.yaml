spring.main.sources: com.example.RequireKeyGatewayFilterFactory

spring.cloud.gateway.server.webflux.routes:
  - id: reports
    uri: headgate://pools
    predicates:
      - Path=/reports/**
    filters:
      - RequireKey=${REPORTS_KEY}
      - RemoveRequestHeader=X-Key
      - StripPrefix=1
