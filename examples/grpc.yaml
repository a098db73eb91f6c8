# yaml-language-server: $schema=../headgate.schema.json
# A gRPC service. Clients dial the gateway as they would a server, and each call is balanced and limited on its own.
pools:
  shop:
    servers: [http://127.0.0.1:50051, http://127.0.0.1:50052]
    protocol: http2
    health: {grpc: ''}              # the standard health service, asked about the whole server
    limit:
      fair-by: {header: x-tenant}   # metadata is headers

routes:
  - {path: /shop.Checkout, priority: high}        # every method of a service
  - {path: /shop.Catalog/Export, priority: low}   # one method
  - {path: /}
