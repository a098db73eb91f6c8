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
            requests: {cpu: 250m, memory: 512Mi}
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
        - {name: config, configMap: {name: headgate-sidecar}}
        - {name: tmp, emptyDir: {}}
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
