# Headless, so that its name resolves to every ready pod and the gateway balances among them itself.
# Those pods need the preStop of servers-patch.yaml.
apiVersion: v1
kind: Service
metadata:
  name: app-pods
spec:
  clusterIP: None
  selector: {app.kubernetes.io/name: app}
  ports:
    - {name: http, port: 9000}
