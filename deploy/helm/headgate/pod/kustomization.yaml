# Adds the gateway to a Deployment. It lies inside the chart because Helm reads no file outside.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
patches:
  - {path: pod.yaml, target: {kind: Deployment}}
