apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  selector: {matchLabels: {team: shop}}
  template:
    spec:
      containers:
        - &web
          name: web
          image: web
          resources: {limits: {memory: 1Gi}}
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
