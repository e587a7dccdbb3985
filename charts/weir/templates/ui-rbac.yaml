{{- if (.Values.ui).enabled }}
apiVersion: v1
kind: ServiceAccount
metadata:
  name: weir-ui
  namespace: {{ .Release.Namespace }}
  labels:
    {{- include "weir.uiLabels" . | nindent 4 }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: weir-{{ .Release.Namespace }}-ui
  labels:
    {{- include "weir.uiLabels" . | nindent 4 }}
rules:
  # One set of watches serves all viewers, and each is shown only what they may list.
  - apiGroups:
      - helm.toolkit.fluxcd.io
      - image.toolkit.fluxcd.io
      - kustomize.toolkit.fluxcd.io
      - notification.toolkit.fluxcd.io
      - source.extensions.fluxcd.io
      - source.toolkit.fluxcd.io
      {{- range .Values.ui.stackGroups }}
      - {{ quote . }}
      {{- end }}
    resources: ["*"]
    verbs: [list, watch]
  - apiGroups: [weir.dev]
    resources: [deploypolicies, stacks]
    verbs: [list, watch]
  - apiGroups: [apps]
    resources: [daemonsets, deployments, statefulsets]
    verbs: [list, watch]
  - apiGroups: [batch]
    resources: [jobs]
    verbs: [list, watch]
  # Every other read, and every action, is made as the viewer.
  {{- range $resource, $names := dict "users" .Values.ui.impersonate.users "groups" .Values.ui.impersonate.groups }}
  - apiGroups: [""]
    resources: [{{ $resource }}]
    verbs: [impersonate]
    {{- with $names }}
    resourceNames: {{ toJson . }}
    {{- end }}
  {{- end }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: weir-{{ .Release.Namespace }}-ui
  labels:
    {{- include "weir.uiLabels" . | nindent 4 }}
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: weir-{{ .Release.Namespace }}-ui
subjects:
  - kind: ServiceAccount
    name: weir-ui
    namespace: {{ .Release.Namespace }}
{{- end }}
