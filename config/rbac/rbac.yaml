# Written by `make config` from charts/weir.
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: weir
  namespace: flux-system
  labels:
    app.kubernetes.io/name: weir
    app.kubernetes.io/part-of: flux
    app.kubernetes.io/version: "0.1.0"
---
# For those who may release a held change. No other role includes it, so bind it yourself.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: weir-flux-system-approve
  labels:
    app.kubernetes.io/name: weir
    app.kubernetes.io/part-of: flux
    app.kubernetes.io/version: "0.1.0"
rules:
  - apiGroups: [weir.dev]
    resources: [approvals]
    verbs: [create, get, list, delete]
  - apiGroups: [weir.dev]
    resources: [holds]
    verbs: [get, list, watch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: weir-flux-system-view
  labels:
    app.kubernetes.io/name: weir
    app.kubernetes.io/part-of: flux
    app.kubernetes.io/version: "0.1.0"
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
---
# Weir applies whatever Git holds, roles included, so no smaller role would do.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: weir-flux-system
  labels:
    app.kubernetes.io/name: weir
    app.kubernetes.io/part-of: flux
    app.kubernetes.io/version: "0.1.0"
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: cluster-admin
subjects:
  - kind: ServiceAccount
    name: weir
    namespace: flux-system
