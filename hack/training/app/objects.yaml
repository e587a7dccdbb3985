apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  template:
    spec:
      containers:
        - &web
          name: web
          image: web
          envFrom: [{configMapRef: {name: settings}}]
        - <<: *web
          name: other
---
apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata: {name: web}
spec:
  interval: 1h
  chart:
    spec: {chart: ./chart, sourceRef: {kind: GitRepository, name: flux-system}}
  values: {name: ""}
