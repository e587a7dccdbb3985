apiVersion: v2
name: web
version: 1.0.0
kubeVersion: ">=1.20.0-0"
maintainers: [{name: Shop}]
annotations: {category: web}
dependencies: [{name: part, version: 1.x, condition: part.enabled}]
