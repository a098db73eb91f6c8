listen: 0.0.0.0:8080
admin: 0.0.0.0:9901
admin-token: ${HEADGATE_TOKEN}
# The delay covers the time that the cluster takes to stop sending new connections to a pod.
drain: {delay: 5s, timeout: 15s}

pools:
  app:
    servers: [http://127.0.0.1:9000]
    limit: {policy: gradient}
