image:
  repository: headgate   # where you pushed the image
  tag: ""                # the chart's appVersion by default
  pullSecrets: []

replicas: 3

# A Secret of yours with the key admin-token, and with metrics-token if podMonitor is enabled.
secretName: headgate

# The servers of the one pool. Not used if config has pools.
servers: [dns+http://app-pods:9000]

# The rest of headgate.yaml: engine, pools, routes, tracing and so on. The chart sets listen, admin, the tokens and drain.
# A change is reloaded in place, and restarts no pod.
config: {}

drain:
  delaySeconds: 5        # the time that the cluster takes to stop sending new connections to a pod
  timeoutSeconds: 30

service:
  type: ClusterIP
  port: 80
  annotations: {}

# Needs the Prometheus Operator.
podMonitor:
  enabled: false
  interval: 15s
  labels: {}

# Laid over the requests and limits in pod/pod.yaml.
resources: {}

# Added to the container and the pod, as for certificates or a store's password.
extraEnv: []
extraVolumes: []
extraVolumeMounts: []

podAnnotations: {}
nodeSelector: {}
tolerations: []
