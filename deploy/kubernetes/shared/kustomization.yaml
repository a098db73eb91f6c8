# Three gateways in front of the pods labelled `app.kubernetes.io/name: app`. Clients call the Service `headgate`.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [gateway.yaml, servers.yaml]
components: [../../helm/headgate/pod]
images:
  - {name: headgate, newName: headgate, newTag: 0.1.0}   # set newName to where you pushed the image
configMapGenerator:
  - name: headgate
    files: [headgate.yaml]
    # The name stays the same, so a changed file is reloaded in place and the gradient keeps what it has learned.
    options: {disableNameSuffixHash: true}
