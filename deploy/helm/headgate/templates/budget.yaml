apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: {{ include "headgate.name" . }}
  labels:
    {{- include "headgate.labels" . | nindent 4 }}
spec:
  maxUnavailable: 1
  selector:
    matchLabels:
      {{- include "headgate.selector" . | nindent 6 }}
