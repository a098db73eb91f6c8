listen: 0.0.0.0:8080
admin: 0.0.0.0:9901
admin-token: ${HEADGATE_TOKEN}
# The delay covers the time that the cluster takes to stop sending new connections to a pod.
drain: {delay: 5s, timeout: 30s}

pools:
  app:
    servers: [dns+http://app-pods:9000]
    limit: {policy: gradient}
