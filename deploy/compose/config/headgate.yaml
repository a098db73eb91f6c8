listen: 0.0.0.0:8080
admin: 0.0.0.0:9901
admin-token: ${HEADGATE_TOKEN}
store: {url: 'redis://store:6379'}

pools:
  app:
    servers: [dns+http://app:80]
    limit: {policy: semaphore, max-concurrent: 12, scope: fleet, fallback-concurrent: 6}
