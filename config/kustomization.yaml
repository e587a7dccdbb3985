apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - crd
  - rbac
  - manager
patches:
  # Flux may be the one that applies this folder, and pruning these would delete every workload,
  # or leave Approvals unchecked.
  - target: {kind: CustomResourceDefinition|Namespace|ValidatingAdmissionPolicy.*}
    patch: |
      kind: any
      metadata:
        name: any
        annotations: {kustomize.toolkit.fluxcd.io/prune: disabled}
  # flux-operator adds its kinds to these two lists, and its users' repositories name them.
  - target: {name: alerts.notification.toolkit.fluxcd.io}
    patch: |
      - op: add
        path: &kinds /spec/versions/0/schema/openAPIV3Schema/properties/spec/properties/eventSources/items/properties/kind/enum/-
        value: FluxInstance
      - {op: add, path: *kinds, value: ResourceSet}
      - {op: add, path: *kinds, value: ResourceSetInputProvider}
      - op: add
        path: &beta /spec/versions/1/schema/openAPIV3Schema/properties/spec/properties/eventSources/items/properties/kind/enum/-
        value: FluxInstance
      - {op: add, path: *beta, value: ResourceSet}
      - {op: add, path: *beta, value: ResourceSetInputProvider}
  - target: {name: receivers.notification.toolkit.fluxcd.io}
    patch: |
      - op: add
        path: &kinds /spec/versions/0/schema/openAPIV3Schema/properties/spec/properties/resources/items/properties/kind/enum/-
        value: FluxInstance
      - {op: add, path: *kinds, value: ResourceSet}
      - {op: add, path: *kinds, value: ResourceSetInputProvider}
