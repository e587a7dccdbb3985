apiVersion: v1
kind: ServiceAccount
metadata:
  name: weir
  namespace: {{ .Release.Namespace }}
  labels:
    {{- include "weir.labels" . | nindent 4 }}
  {{- with .Values.serviceAccountAnnotations }}
  annotations:
    {{- toYaml . | nindent 4 }}
  {{- end }}
---
# Weir applies whatever Git holds, roles included, so no smaller role would do.
apiVersion: rbac.authorization.k8s.io/v1
{{- if .Values.singleNamespace }}
kind: RoleBinding
metadata:
  name: weir
  namespace: {{ .Release.Namespace }}
{{- else }}
kind: ClusterRoleBinding
metadata:
  name: weir-{{ .Release.Namespace }}
{{- end }}
  labels:
    {{- include "weir.labels" . | nindent 4 }}
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: cluster-admin
subjects:
  - kind: ServiceAccount
    name: weir
    namespace: {{ .Release.Namespace }}
---
# For those who may release a held change. No other role includes it, so bind it yourself.
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ ternary "Role" "ClusterRole" .Values.singleNamespace }}
metadata:
  name: weir-{{ .Release.Namespace }}-approve
  {{- if .Values.singleNamespace }}
  namespace: {{ .Release.Namespace }}
  {{- end }}
  labels:
    {{- include "weir.labels" . | nindent 4 }}
rules:
  - apiGroups: [weir.dev]
    resources: [approvals]
    verbs: [create, get, list, delete]
  - apiGroups: [weir.dev]
    resources: [holds]
    verbs: [get, list, watch]
{{- if not .Values.singleNamespace }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: weir-{{ .Release.Namespace }}-view
  labels:
    {{- include "weir.labels" . | nindent 4 }}
    rbac.authorization.k8s.io/aggregate-to-view: "true"
rules:
  - apiGroups:
      - helm.toolkit.fluxcd.io
      - kustomize.toolkit.fluxcd.io
      - notification.toolkit.fluxcd.io
      - source.extensions.fluxcd.io
      - source.toolkit.fluxcd.io
      - weir.dev
    resources: ["*"]
    verbs: [get, list, watch]
{{- if .Values.multiTenancy.enabled }}
---
# Only under the lockdown: without it, whoever may write a Kustomization is a cluster administrator.
# Status is left out, since Weir downloads from the URLs and prunes by the inventories in it.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: weir-{{ .Release.Namespace }}-edit
  labels:
    {{- include "weir.labels" . | nindent 4 }}
    rbac.authorization.k8s.io/aggregate-to-edit: "true"
rules:
  - apiGroups: [helm.toolkit.fluxcd.io]
    resources: [helmreleases]
    verbs: [create, update, patch, delete, deletecollection]
  - apiGroups: [kustomize.toolkit.fluxcd.io]
    resources: [kustomizations]
    verbs: [create, update, patch, delete, deletecollection]
  - apiGroups: [notification.toolkit.fluxcd.io]
    resources: [alerts, providers, receivers]
    verbs: [create, update, patch, delete, deletecollection]
  - apiGroups: [source.extensions.fluxcd.io]
    resources: [artifactgenerators]
    verbs: [create, update, patch, delete, deletecollection]
  - apiGroups: [source.toolkit.fluxcd.io]
    resources: [buckets, gitrepositories, helmcharts, helmrepositories, ocirepositories]
    verbs: [create, update, patch, delete, deletecollection]
  # Not Approvals, which are a right of their own, nor Holds, which show approvers what they approve.
  - apiGroups: [weir.dev]
    resources: [deploypolicies]
    verbs: [create, update, patch, delete, deletecollection]
{{- end }}
{{- end }}
