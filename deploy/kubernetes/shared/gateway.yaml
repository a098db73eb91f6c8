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
      containers:
        - name: headgate
          image: headgate
          args: [run, /etc/headgate/headgate.yaml]
          env:
            - name: HEADGATE_TOKEN
              valueFrom:
                secretKeyRef: {name: headgate, key: admin-token}
          ports:
            - {name: http, containerPort: 8080}
            - {name: admin, containerPort: 9901}
          startupProbe:
            httpGet: {path: /readyz, port: admin}
            periodSeconds: 1
            failureThreshold: 60
          readinessProbe:
            httpGet: {path: /readyz, port: admin}
            periodSeconds: 2
          livenessProbe:
            httpGet: {path: /healthz, port: admin}
            timeoutSeconds: 3
          # No CPU limit: throttling would add latency that the gradient takes for the service's.
          resources:
            requests: {cpu: 500m, memory: 512Mi}
            limits: {memory: 512Mi}
          securityContext:
            runAsNonRoot: true
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
            seccompProfile: {type: RuntimeDefault}
          volumeMounts:
            # No subPath, which would never see an update.
            - {name: config, mountPath: /etc/headgate, readOnly: true}
            - {name: tmp, mountPath: /tmp}
      volumes:
        - {name: config, configMap: {name: headgate}}
        - {name: tmp, emptyDir: {}}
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
