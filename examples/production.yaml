# yaml-language-server: $schema=../headgate.schema.json
# A shop behind a load balancer: checkout comes first, and reports cannot crowd out the rest.
listen: 0.0.0.0:${PORT:-8080}

# To scrape metrics from another machine:
# admin: 0.0.0.0:9901
# admin-token: ${HEADGATE_TOKEN}

# To serve HTTPS and HTTP/2 here, rather than at the load balancer:
# tls: {cert: tls.crt, key: tls.key}

trusted-proxies: [10.0.0.0/8]
priority-header: X-Priority
access-log: stdout

drain:
  delay: 5s # long enough for the load balancer to see /readyz fail
  timeout: 25s

clients:
  max-body: 20MiB

pools:
  shop:
    servers:
      - ${SHOP_SERVERS:-http://127.0.0.1:9000, http://127.0.0.1:9001}
    timeouts:
      response: 10s
    health:
      path: /healthz
    slow-start: 30s
    limit:
      policy: gradient
      min-concurrent: 4
      max-concurrent: 500
      fair-by: {header: X-Tenant}

routes:
  - name: checkout
    path: /checkout
    priority: critical
  - name: reports
    path: /reports
    priority: low
    limit:
      policy: semaphore
      max-concurrent: 4
      queue: {size: 20, timeout: 5s}
  - name: shop
    path: /
