# The load matches the last route, so that every predicate is tried.
spring.cloud.gateway.server.webflux.routes:
  - id: users
    uri: '{uri}'
    predicates: ['Path=/users/**']
    filters: [StripPrefix=1, 'AddResponseHeader=X-Frame-Options, DENY']
  - id: orders
    uri: '{uri}'
    predicates: ['Path=/orders/**']
    filters: [StripPrefix=1, 'AddResponseHeader=X-Frame-Options, DENY']
  - id: search
    uri: '{uri}'
    predicates: ['Path=/search/**']
    filters: [StripPrefix=1, 'AddResponseHeader=X-Frame-Options, DENY']
  - id: images
    uri: '{uri}'
    predicates: ['Path=/images/**']
    filters: [StripPrefix=1, 'AddResponseHeader=X-Frame-Options, DENY']
  - id: shop
    uri: '{uri}'
    predicates: ['Path=/shop/**']
    filters: [StripPrefix=1, 'AddResponseHeader=X-Frame-Options, DENY']
