apiVersion: apps/v1
kind: Deployment
metadata:
  name: app
spec:
  replicas: 3
  selector:
    matchLabels: {app.kubernetes.io/name: app}
  template:
    metadata:
      labels: {app.kubernetes.io/name: app}
      annotations: {kubectl.kubernetes.io/default-container: app}
    spec:
      # The gateway's drain, and then time for the service to stop.
      terminationGracePeriodSeconds: 40
      containers:
        - name: app
          image: app
          readinessProbe:
            tcpSocket: {port: 9000}
            periodSeconds: 2
          # The gateway is in front, so it must drain first: this waits out drain.delay and drain.timeout. For the
          # same reason the gateway is no init-container sidecar, which Kubernetes would stop after the service.
          lifecycle:
            preStop:
              sleep: {seconds: 20}
---
apiVersion: v1
kind: Service
metadata:
  name: app
spec:
  selector: {app.kubernetes.io/name: app}
  ports:
    - {name: http, port: 80, targetPort: http}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: app
spec:
  maxUnavailable: 1
  selector:
    matchLabels: {app.kubernetes.io/name: app}
