apiVersion: v1
kind: ConfigMap
metadata:
  name: search-values
  namespace: shop
data:
  values.yaml: |
    settings:
      shards: 3
      language: en
---
apiVersion: v1
kind: Secret
metadata:
  name: search-key
  namespace: shop
stringData:
  key: not-a-real-key
---
apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata:
  name: search
  namespace: shop
spec:
  chart:
    spec:
      chart: ./shop/charts/search
      sourceRef: {kind: GitRepository, name: samples, namespace: flux-system}
  interval: 1h
  valuesFrom:
    - {kind: ConfigMap, name: search-values}
    - {kind: Secret, name: search-key, valuesKey: key, targetPath: apiKey}
  values:
    settings:
      shards: 6
