namespace: flux-system
nameSuffix: -a
labels: [{pairs: {team: shop}, includeSelectors: true}]
commonAnnotations: {owner: shop}
resources: [objects.yaml, secret.yaml, validated.yaml]
images: [{name: web, newTag: "2"}]
replicas: [{name: web, count: 2}]
configMapGenerator: [{name: settings, literals: ["HOST=${domain}"]}]
patches:
  - target: {kind: Deployment, labelSelector: "tier!=none"}
    patch: '[{op: add, path: /spec/paused, value: true}]'
  - patch: |
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web}
      spec: {template: {spec: {containers: [{name: web, args: [serve]}]}}}
replacements:
  - source: {kind: Deployment, name: web}
    targets: [{select: {kind: HelmRelease}, fieldPaths: [spec.values.name]}]
