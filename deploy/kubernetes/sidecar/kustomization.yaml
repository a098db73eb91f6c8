# A gateway in each pod of the service. Clients call the Service `app`.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [app.yaml]
components: [../../helm/headgate/pod]
patches:
  - patch: |
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: app}
      spec:
        template:
          spec:
            containers:
              - {name: headgate, resources: {requests: {cpu: 250m}}}
            volumes:
              - {name: config, configMap: {name: headgate-sidecar}}
images:
  - {name: headgate, newName: headgate, newTag: 0.1.0}   # set newName to where you pushed the image
  - {name: app, newName: app, newTag: 1.0.0}             # your service, listening on port 9000
configMapGenerator:
  - name: headgate-sidecar
    files: [headgate.yaml]
    # The name stays the same, so a changed file is reloaded in place and restarts no pod.
    options: {disableNameSuffixHash: true}
