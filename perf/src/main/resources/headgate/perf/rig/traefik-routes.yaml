http:
  routers:
    all: {rule: 'PathPrefix(`/`)', service: service}
  services:
    service:
      loadBalancer:
        servers: [{url: 'http://{service}'}]
