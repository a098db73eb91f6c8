{{- define "headgate.name" -}}
{{- (contains "headgate" .Release.Name | ternary .Release.Name (printf "%s-headgate" .Release.Name)) | trunc 63 | trimSuffix "-" -}}
{{- end -}}

{{- define "headgate.selector" -}}
app.kubernetes.io/name: headgate
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end -}}

{{- define "headgate.labels" -}}
{{ include "headgate.selector" . }}
app.kubernetes.io/version: {{ .Chart.AppVersion | quote }}
app.kubernetes.io/managed-by: {{ .Release.Service }}
{{- end -}}

{{/* The containers and volumes of pod/pod.yaml, with this release's names and values. */}}
{{- define "headgate.pod" -}}
{{- $pod := (.Files.Get "pod/pod.yaml" | fromYaml).spec.template.spec -}}
{{- $gateway := first $pod.containers -}}
{{- $_ := set (first $pod.volumes).configMap "name" (include "headgate.name" .) -}}
{{- $_ := set (first $gateway.env).valueFrom.secretKeyRef "name" .Values.secretName -}}
{{- $env := $gateway.env -}}
{{- if .Values.podMonitor.enabled -}}
{{- $secret := dict "secretKeyRef" (dict "name" .Values.secretName "key" "metrics-token") -}}
{{- $env = append $env (dict "name" "HEADGATE_METRICS_TOKEN" "valueFrom" $secret) -}}
{{- end -}}
{{- $_ := set $gateway "env" (concat $env .Values.extraEnv) -}}
{{- $_ := set $gateway "image" (printf "%s:%v" .Values.image.repository (default .Chart.AppVersion .Values.image.tag)) -}}
{{- $_ := set $gateway "resources" (mergeOverwrite $gateway.resources .Values.resources) -}}
{{- $_ := set $gateway "volumeMounts" (concat $gateway.volumeMounts .Values.extraVolumeMounts) -}}
{{- $_ := set $pod "volumes" (concat $pod.volumes .Values.extraVolumes) -}}
{{- toYaml $pod -}}
{{- end -}}
