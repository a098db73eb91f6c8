# The shared gateways, holding the service to one fixed limit between them.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [../shared, store.yaml]
configMapGenerator:
  - name: headgate
    behavior: replace
    files: [headgate.yaml]
    options: {disableNameSuffixHash: true}
