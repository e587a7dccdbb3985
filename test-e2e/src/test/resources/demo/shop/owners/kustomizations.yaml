apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata:
  name: database
  namespace: shop
spec:
  sourceRef: {kind: GitRepository, name: samples, namespace: flux-system}
  path: ./shop/database
  targetNamespace: shop
  prune: true
  interval: 1h
---
apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata:
  name: payments
  namespace: shop
spec:
  sourceRef: {kind: GitRepository, name: samples, namespace: flux-system}
  path: ./shop/payments
  targetNamespace: shop
  prune: true
  interval: 1h
  wait: true
  timeout: 5m
  dependsOn:
    - name: database
---
apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata:
  name: checkout
  namespace: shop
spec:
  sourceRef: {kind: GitRepository, name: samples, namespace: flux-system}
  path: ./shop/checkout
  targetNamespace: shop
  prune: true
  interval: 1h
  dependsOn:
    - name: payments
---
apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata:
  name: reports
  namespace: shop
spec:
  sourceRef: {kind: GitRepository, name: samples, namespace: flux-system}
  path: ./shop/reports
  targetNamespace: shop
  prune: true
  interval: 1h
  dependsOn:
    - name: database
