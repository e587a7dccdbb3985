# Part of the kind Approval. Weir honours no Approval in a cluster that lacks it.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: approvals.weir.dev
spec:
  failurePolicy: Fail
  # Its defaults are spelt out. It is one field to an apply, which would otherwise always differ.
  matchConstraints:
    matchPolicy: Equivalent
    namespaceSelector: {}
    objectSelector: {}
    resourceRules:
      - apiGroups: [weir.dev]
        apiVersions: ["*"]
        resources: [approvals]
        operations: [CREATE, UPDATE]
        scope: "*"
  variables:
    # The user is no sign of an applier, which may act as any tenant's service account.
    - name: appliers
      expression: >-
        ['kustomize-controller', 'helm-controller', 'stack-controller', 'flux-operator']
    # Neither source is enough. A manifest can empty its own managedFields, and a request that
    # names no field manager gets one from its User-Agent, which only managedFields shows.
    - name: managers
      expression: >-
        [dyn(request.options).?fieldManager.orValue('')] +
        dyn(object.metadata).?managedFields.orValue([]).map(entry, entry.?manager.orValue(''))
  validations:
    - expression: "!variables.managers.exists(manager, manager in variables.appliers)"
      reason: Forbidden
      message: >-
        a commit cannot approve itself: remove this Approval from the repository or the chart,
        and run weir approve, which sets spec.approver
    # The spec cannot be changed, and others may still label an Approval or take a finalizer off it.
    - expression: request.operation != 'CREATE' || object.spec.approver == request.userInfo.username
      reason: Forbidden
      message: spec.approver must be the user who creates the Approval; kubectl auth whoami gives the name
