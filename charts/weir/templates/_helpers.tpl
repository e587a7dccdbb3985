{{/* The flux CLI finds its controllers by part-of. */}}
{{- define "weir.labels" -}}
app.kubernetes.io/name: weir
app.kubernetes.io/part-of: flux
app.kubernetes.io/version: {{ .Chart.AppVersion | quote }}
{{- end }}

{{/* Neither the controller's name nor part-of, by which tools and policies find controllers. */}}
{{- define "weir.uiLabels" -}}
app.kubernetes.io/name: weir-ui
app.kubernetes.io/version: {{ .Chart.AppVersion | quote }}
{{- end }}

{{- define "weir.clusterDomain" -}}
{{ .Values.global.clusterDomain | default .Values.clusterDomain }}
{{- end }}

{{- define "weir.image" -}}
{{- $repository := .Values.image.repository }}
{{- with .Values.global.cattle.systemDefaultRegistry | default .Values.global.systemDefaultRegistry }}
{{- $repository = printf "%s/%s" (trimSuffix "/" .) (regexReplaceAll "^(localhost|[^/]*[.:][^/]*)/" $repository "") }}
{{- end }}
{{- $repository }}:{{ .Values.image.tag | default .Chart.AppVersion }}
{{- end }}

{{/* The main instance and each shard, as JSON. The lease's name is worked out as `weir run` does. */}}
{{- define "weir.instances" -}}
{{- $instances := list }}
{{- range $shard := prepend .Values.shards "" }}
{{- $selector := ternary "!sharding.fluxcd.io/key" (print "sharding.fluxcd.io/key=" $shard) (empty $shard) }}
{{- $suffix := ternary "" (print "-" $shard) (empty $shard) }}
{{- $instances = append $instances (dict
      "name" (print "weir-controller" $suffix)
      "artifacts" (print $.Values.services.artifacts $suffix)
      "selector" $selector
      "lease" (print "weir-leader-election-" (sha256sum $selector | trunc 8))) }}
{{- end }}
{{- toJson $instances }}
{{- end }}

{{/* Users' text as a container's argument or variable, where Kubernetes would expand $(NAME). */}}
{{- define "weir.literal" -}}
{{ replace "$" "$$" . | toJson }}
{{- end }}

{{/* The ConfigMap of the extra CAs; empty if there are none. */}}
{{- define "weir.caSource" -}}
{{ ternary .Values.extraCAs.configMap "weir-extra-cas" (empty .Values.extraCAs.pem) }}
{{- end }}

{{/* The variables that the values proxy, javaOptions and env stand for. */}}
{{- define "weir.environment" -}}
{{- $noProxy := concat (list ".svc" (print "." (include "weir.clusterDomain" .))) .Values.proxy.noProxy | join "," }}
{{- $variables := dict "NO_PROXY" $noProxy "HTTP_PROXY" .Values.proxy.http "HTTPS_PROXY" .Values.proxy.https "JAVA_TOOL_OPTIONS" .Values.javaOptions }}
{{- /* Server-side apply refuses a name that is given twice. */}}
{{- range .Values.env }}
{{- $_ := unset $variables .name }}
{{- end }}
{{- range $name, $value := $variables }}
{{- if $value }}
- name: {{ $name }}
  value: {{ include "weir.literal" $value }}
{{- end }}
{{- end }}
{{- with .Values.env }}
{{ toYaml . }}
{{- end }}
{{- end }}

{{/* What every pod of the image has: its limits and its place. */}}
{{- define "weir.podSettings" -}}
enableServiceLinks: false
securityContext:
  runAsNonRoot: true
  runAsUser: 65532
  runAsGroup: 65532
  fsGroup: 65532
  seccompProfile:
    type: RuntimeDefault
{{- with .Values.image.pullSecrets }}
imagePullSecrets:
  {{- range . }}
  - name: {{ quote . }}
  {{- end }}
{{- end }}
{{- range $field, $value := pick .Values "priorityClassName" "nodeSelector" "tolerations" "affinity" }}
{{- if $value }}
{{ dict $field $value | toYaml }}
{{- end }}
{{- end }}
{{- end }}

{{- define "weir.containerSettings" -}}
image: {{ include "weir.image" . | quote }}
imagePullPolicy: {{ .Values.image.pullPolicy }}
resources:
  {{- toYaml .Values.resources | nindent 2 }}
securityContext:
  allowPrivilegeEscalation: false
  readOnlyRootFilesystem: true
  capabilities:
    drop: [ALL]
{{- end }}
