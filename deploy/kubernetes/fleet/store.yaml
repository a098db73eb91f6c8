# One server with no disk is enough: leases last seconds, and the gateways run on their fallback while it is away.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: headgate-store
spec:
  replicas: 1
  # Two stores at once would each hand out the whole limit.
  strategy: {type: Recreate}
  selector:
    matchLabels: {app.kubernetes.io/name: headgate-store}
  template:
    metadata:
      labels: {app.kubernetes.io/name: headgate-store}
    spec:
      automountServiceAccountToken: false
      containers:
        - name: valkey
          image: valkey/valkey:8-alpine
          command: [valkey-server, --save, ""]
          ports:
            - {name: redis, containerPort: 6379}
          readinessProbe:
            tcpSocket: {port: redis}
            periodSeconds: 2
          resources:
            requests: {cpu: 50m, memory: 64Mi}
            limits: {memory: 64Mi}
          securityContext:
            runAsNonRoot: true
            runAsUser: 999
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
            seccompProfile: {type: RuntimeDefault}
---
apiVersion: v1
kind: Service
metadata:
  name: headgate-store
spec:
  selector: {app.kubernetes.io/name: headgate-store}
  ports:
    - {name: redis, port: 6379}
---
# The store has no password, so only the gateways may reach it.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: headgate-store
spec:
  podSelector:
    matchLabels: {app.kubernetes.io/name: headgate-store}
  ingress:
    - from:
        - podSelector:
            matchLabels: {app.kubernetes.io/name: headgate}
