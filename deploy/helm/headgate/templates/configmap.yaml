{{- range list "listen" "admin" "admin-token" "metrics-token" "drain" }}
{{- if hasKey $.Values.config . }}
{{- fail (printf "config.%s is set by the chart, to fit the pod; remove it" .) }}
{{- end }}
{{- end }}
{{- $config := deepCopy .Values.config }}
{{- if not $config.pools }}
{{- $_ := set $config "pools" (dict "app" (dict "servers" .Values.servers)) }}
{{- end -}}
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ include "headgate.name" . }}
  labels:
    {{- include "headgate.labels" . | nindent 4 }}
data:
  headgate.yaml: |
    listen: 0.0.0.0:8080
    admin: 0.0.0.0:9901
    admin-token: ${HEADGATE_TOKEN}
    {{- if .Values.podMonitor.enabled }}
    metrics-token: ${HEADGATE_METRICS_TOKEN}
    {{- end }}
    drain: {delay: {{ int .Values.drain.delaySeconds }}s, timeout: {{ int .Values.drain.timeoutSeconds }}s}
    {{- toYaml $config | nindent 4 }}
