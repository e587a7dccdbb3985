apiVersion: v1
kind: ConfigMap
metadata:
  name: search
data:
  {{- range $key, $value := .Values.settings }}
  {{ $key }}: {{ quote $value }}
  {{- end }}
---
apiVersion: v1
kind: Secret
metadata:
  name: search
stringData:
  key: {{ quote .Values.apiKey }}
