# Two gateways, one of each engine, hold two servers to 12 requests at once between them.
#
#   (cd ../.. && ./build)
#   HEADGATE_TOKEN=$(openssl rand -hex 16) docker compose up --build
#   curl http://127.0.0.1:8080/ http://127.0.0.1:8081/
name: headgate

x-gateway: &gateway
  build: ../..
  environment:
    HEADGATE_TOKEN: ${HEADGATE_TOKEN:?set it to a secret of your choice, which guards the admin ports}
  # The folder and not the file, so that an editor's save reaches the gateways and they reload.
  volumes: [./config:/etc/headgate:ro]
  read_only: true
  tmpfs: [/tmp]
  depends_on: [app, store]
  # Longer than drain.timeout.
  stop_grace_period: 35s

services:
  loom:
    <<: *gateway
    command: [run, /etc/headgate/headgate.yaml, --engine, loom]
    ports: ["127.0.0.1:8080:8080", "127.0.0.1:9901:9901"]

  reactive:
    <<: *gateway
    command: [run, /etc/headgate/headgate.yaml, --engine, reactive]
    ports: ["127.0.0.1:8081:8080", "127.0.0.1:9902:9901"]

  # Stands in for your service.
  app:
    image: nginx:1.28-alpine
    deploy: {replicas: 2}

  # Leases last seconds, so nothing is kept on disk.
  store:
    image: valkey/valkey:8-alpine
    command: [valkey-server, --save, ""]
