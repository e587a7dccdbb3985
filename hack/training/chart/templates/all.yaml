{{- $all := mergeOverwrite (deepCopy .Values) (dict "list" (list 1 "a" | uniq | compact)) }}
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ include "name" . }}
  annotations:
    checksum: {{ toJson $all | fromJson | toYaml | fromYaml | toPrettyJson | sha256sum }}
data:
  {{- range $i, $port := .Values.ports }}
  port-{{ add $i 1 }}: {{ printf "%s:%d %v" $port.name (int $port.port) $port | quote }}
  {{- end }}
  {{- if and (semverCompare ">=1.21-0" .Capabilities.KubeVersion.Version) (.Capabilities.APIVersions.Has "apps/v1") }}
  text: {{ tpl .Values.text . | default "none" | toYaml | nindent 4 }}
  {{- end }}
  {{- with .Values.name }}
  words: {{ regexReplaceAll "[^a-z]+" . "-" | splitList "-" | sortAlpha | join "," | replace "," " " | title | quote }}
  {{- end }}
  found: {{ lookup "v1" "Secret" "a" "b" | empty | ternary "no" "yes" | b64enc | b64dec | quote }}
  more: {{ list (eq .Values.name "a") (lt 1 2) (len .Values.ports) (index .Values.ports 0) (kindIs "map" .Values) (float64 "1") (int64 .Values.global.ratio) (toString 1.5) (upper "a") (deepEqual .Values.part dict) (has 1 (until 2)) (regexMatch "(?i)^a.b$" "c") | toString | quote }}
  {{- range $key, $value := .Values.part }}
  {{ $key }}: "{{ $value }} {{ $.Values.global.ratio }} {{ $.Values.missing }}"
  {{- else }}{{ fail "none" }}
  {{- end }}
  date: {{ toDate "2006-01-02" "2030-05-06" | date "2006" | quote }}
  {{- (.Files.Glob "*.conf").AsConfig | nindent 2 }}
---
apiVersion: v1
kind: Secret
metadata:
  name: {{ template "name" . }}
  annotations: {helm.sh/hook: pre-install, helm.sh/hook-weight: "1"}
stringData:
  password: {{ cat (randAlphaNum 16) uuidv4 (now | date "2006") | quote }}
  {{- if .Values.keys }}
  certificate: {{ (genSignedCert "web" (list "127.0.0.1") (list "web") 1 (genCA "ca" 1)).Cert | quote }}
  others: {{ cat (htpasswd "u" "p") (genPrivateKey "ecdsa") (genPrivateKey "ed25519") | quote }}
  {{- end }}
