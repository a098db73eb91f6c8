# The gateway's container and volumes, for the chart and for every kustomization.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: any
spec:
  template:
    spec:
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
