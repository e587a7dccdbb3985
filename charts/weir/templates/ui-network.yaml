{{- if (.Values.ui).enabled }}
apiVersion: v1
kind: Service
metadata:
  name: weir-ui
  namespace: {{ .Release.Namespace }}
  labels:
    {{- include "weir.uiLabels" . | nindent 4 }}
spec:
  selector:
    app.kubernetes.io/name: weir-ui
  ports:
    - {name: http, port: 80, targetPort: http}
{{- with .Values.ui.ingress }}
{{- if .enabled }}
{{- if hasPrefix "http://" $.Values.ui.url }}
{{- fail "ui.ingress.enabled needs an https address as ui.url" }}
{{- end }}
{{- $host := (urlParse $.Values.ui.url).hostname }}
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: weir-ui
  namespace: {{ $.Release.Namespace }}
  labels:
    {{- include "weir.uiLabels" $ | nindent 4 }}
  {{- with .annotations }}
  annotations:
    {{- toYaml . | nindent 4 }}
  {{- end }}
spec:
  {{- with .className }}
  ingressClassName: {{ quote . }}
  {{- end }}
  # Without a Secret, the ingress controller's default certificate serves.
  tls:
    - hosts: [{{ quote $host }}]
      {{- with .tlsSecretName }}
      secretName: {{ quote . }}
      {{- end }}
  rules:
    - host: {{ quote $host }}
      http:
        paths:
          - path: /
            pathType: Prefix
            backend:
              service:
                name: weir-ui
                port: {name: http}
{{- end }}
{{- end }}
{{- if .Values.networkPolicy.enabled }}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: weir-ui
  namespace: {{ .Release.Namespace }}
  labels:
    {{- include "weir.uiLabels" . | nindent 4 }}
spec:
  podSelector:
    matchLabels:
      app.kubernetes.io/name: weir-ui
  policyTypes: [Ingress, Egress]
  ingress:
    - ports: [{port: 9440}]
    - ports: [{port: 8080}]
      {{- with .Values.ui.networkPolicy.from }}
      from:
        {{- toYaml . | nindent 8 }}
      {{- end }}
  egress:
    # Artifacts. The controller's policy admits its own namespace.
    - ports: [{port: 9090}]
      to: [{podSelector: {}}]
    {{- .Values.ui.networkPolicy.egress | default (list dict) | toYaml | nindent 4 }}
{{- end }}
{{- end }}
