# Offers the kind WebApp from the GitRepository of ../bootstrap/sync.yaml.
apiVersion: v1
kind: ServiceAccount
metadata:
  name: webapp-stack
  namespace: flux-system
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: webapp-stack
rules:
  - apiGroups: [apiextensions.k8s.io]
    resources: [customresourcedefinitions]
    resourceNames: [webapps.platform.example.com]
    verbs: [get, create, patch, delete]
  - apiGroups: ["", apps]
    resources: [configmaps, services, deployments]
    verbs: [get, create, patch, delete]
  # Lets an instance's status say why its pods fail.
  - apiGroups: ["", apps]
    resources: [pods, replicasets, events]
    verbs: [list]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: webapp-stack
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: webapp-stack}
subjects:
  - {kind: ServiceAccount, name: webapp-stack, namespace: flux-system}
---
apiVersion: weir.dev/v1alpha1
kind: Stack
metadata:
  name: webapp
  namespace: flux-system
spec:
  sourceRef: {kind: GitRepository, name: samples}
  path: ./stacks/webapp
  serviceAccountName: webapp-stack
  defaultClass: small
  classes:
    - name: small
      values:
        replicas: 1
        resources: {requests: {cpu: 50m, memory: 64Mi}}
    - name: large
      values:
        replicas: 3
        resources: {requests: {cpu: 500m, memory: 512Mi}}
