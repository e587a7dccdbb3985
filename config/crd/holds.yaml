# Written by `make crds` from the records in api/.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: holds.weir.dev
  labels:
    app.kubernetes.io/part-of: flux
    app.kubernetes.io/version: v2.10.0
spec:
  group: weir.dev
  scope: Namespaced
  names:
    kind: Hold
    listKind: HoldList
    plural: holds
    singular: hold
    categories:
    - all
    - fluxcd
    - weir
  versions:
  - name: v1alpha1
    served: true
    storage: true
    additionalPrinterColumns:
    - name: Kind
      type: string
      jsonPath: .spec.owner.kind
    - name: Owner
      type: string
      jsonPath: .spec.owner.name
    - name: Reason
      type: string
      jsonPath: .spec.reason
    - name: Objects
      type: integer
      jsonPath: .spec.count
    - name: Age
      type: date
      jsonPath: .metadata.creationTimestamp
    - name: Summary
      type: string
      jsonPath: .spec.summary
    subresources: {}
    schema:
      openAPIV3Schema:
        type: object
        required:
        - spec
        properties:
          metadata:
            type: object
          spec:
            description: "What is held, and why."
            type: object
            required:
            - owner
            - reason
            - token
            properties:
              change:
                description: "Set if a whole change waits, and not only a prune."
                type: object
                properties:
                  appliedRevision:
                    description: The revision that is applied meanwhile.
                    type: string
                  approveIn:
                    description: The namespace in which an Approval of it counts.
                    type: string
                  goesAt:
                    description: When the change goes by itself; absent if that takes a person or is not known.
                    type: string
                    format: date-time
                  problem:
                    description: Why there is no plan for the rollback that was asked for.
                    type: string
                  request:
                    description: "The id of the request, if the change is a rollback that has yet to be confirmed."
                    type: string
                  revision:
                    description: The revision that would be applied.
                    type: string
                  waits:
                    description: All that the change waits for.
                    type: array
                    items:
                      type: object
                      required:
                      - reason
                      properties:
                        message:
                          description: "The cause, in a clause."
                          type: string
                        policy:
                          description: "The DeployPolicy that asks for it, as namespace/name."
                          type: string
                        reason:
                          description: "The kind of cause, as in the Hold's reason."
                          type: string
                        until:
                          description: When it ends by itself.
                          type: string
                          format: date-time
              count:
                description: How many objects are held.
                type: integer
              objects:
                description: "The held objects; the first 2,000 of a larger hold."
                type: array
                items:
                  type: object
                  required:
                  - object
                  properties:
                    action:
                      description: "In a change: created, changed, pruned or orphaned."
                      type: string
                    detail:
                      description: "What would be lost with it, or what else there is to know."
                      type: string
                    fields:
                      description: "In a change: the fields that differ."
                      type: array
                      items:
                        type: object
                        properties:
                          after:
                            description: The new value; absent if the field goes.
                            type: string
                          before:
                            description: The old value; absent if the field is new.
                            type: string
                          path:
                            description: "Such as spec.containers[name=web].image; empty for the whole object."
                            type: string
                    object:
                      description: "The object, as Kind/namespace/name."
                      type: string
              owner:
                description: "The Kustomization, HelmRelease, Stack, instance or ArtifactGenerator whose objects they are."
                type: object
                required:
                - apiVersion
                - kind
                - name
                properties:
                  apiVersion:
                    description: Its API group and version.
                    type: string
                  kind:
                    description: Its kind.
                    type: string
                  name:
                    description: Its name.
                    type: string
                  namespace:
                    description: Its namespace; absent if it has none.
                    type: string
              reason:
                description: "For a prune EmptyInventory, MassRemoval or DataLoss. For a change PolicyInvalid, RolledBack, AwaitingApproval, OutsideWindow, AwaitingPromotion or DependencyHeld. For the plan of a rollback RollbackRequested."
                type: string
              summary:
                description: "Why the objects are held, in a clause."
                type: string
              token:
                description: "Stands for exactly what is held. It releases a prune as the owner's annotation weir.dev/prune-approved, and a change in an Approval."
                type: string
          apiVersion:
            type: string
          kind:
            type: string
        description: The deletes or the change of one owner that wait. Weir writes it; weir approve releases it.
