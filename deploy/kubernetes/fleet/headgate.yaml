listen: 0.0.0.0:8080
admin: 0.0.0.0:9901
admin-token: ${HEADGATE_TOKEN}
# The delay covers the time that the cluster takes to stop sending new connections to a pod.
drain: {delay: 5s, timeout: 30s}
store: {url: 'redis://headgate-store:6379'}

pools:
  app:
    servers: [dns+http://app-pods:9000]
    # The fallback is the limit over the number of replicas.
    limit: {policy: semaphore, max-concurrent: 12, scope: fleet, fallback-concurrent: 4}
