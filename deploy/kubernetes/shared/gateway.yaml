apiVersion: apps/v1
kind: Deployment
metadata:
  name: headgate
spec:
  replicas: 3
  selector:
    matchLabels: {app.kubernetes.io/name: headgate}
  strategy:
    rollingUpdate: {maxSurge: 1, maxUnavailable: 0}
  template:
    metadata:
      labels: {app.kubernetes.io/name: headgate}
    spec:
      # Longer than drain.delay and drain.timeout together.
      terminationGracePeriodSeconds: 40
      automountServiceAccountToken: false
      # The Service below would otherwise fill the environment with variables named HEADGATE_*.
      enableServiceLinks: false
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {app.kubernetes.io/name: headgate}
---
apiVersion: v1
kind: Service
metadata:
  name: headgate
spec:
  selector: {app.kubernetes.io/name: headgate}
  ports:
    - {name: http, port: 80, targetPort: http}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: headgate
spec:
  maxUnavailable: 1
  selector:
    matchLabels: {app.kubernetes.io/name: headgate}
