# Written by `make crds` from the records in api/.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: stacks.weir.dev
  labels:
    app.kubernetes.io/part-of: flux
    app.kubernetes.io/version: v2.10.0
spec:
  group: weir.dev
  scope: Namespaced
  names:
    kind: Stack
    listKind: StackList
    plural: stacks
    singular: stack
    categories:
    - all
    - fluxcd
    - fluxcd-appliers
  versions:
  - name: v1alpha1
    served: true
    storage: true
    additionalPrinterColumns:
    - name: Kind
      type: string
      jsonPath: .status.instanceKind
    - name: Age
      type: date
      jsonPath: .metadata.creationTimestamp
    - name: Ready
      type: string
      jsonPath: ".status.conditions[?(@.type==\"Ready\")].status"
    - name: Status
      type: string
      jsonPath: ".status.conditions[?(@.type==\"Ready\")].message"
    subresources:
      status: {}
    schema:
      openAPIV3Schema:
        type: object
        required:
        - spec
        properties:
          metadata:
            type: object
          spec:
            description: What is wanted.
            type: object
            required:
            - sourceRef
            properties:
              classes:
                description: "Named sets of values, of which an instance picks one."
                type: array
                items:
                  type: object
                  required:
                  - name
                  properties:
                    name:
                      description: The name by which instances pick it.
                      type: string
                      minLength: 1
                      maxLength: 63
                    reclaimPolicy:
                      description: Whether children go with an instance of this class.
                      type: string
                      enum:
                      - Delete
                      - Retain
                    values:
                      description: Fields of an instance's spec. Those that the instance sets win.
                      type: object
                      additionalProperties:
                        x-kubernetes-preserve-unknown-fields: true
                x-kubernetes-list-type: map
                x-kubernetes-list-map-keys:
                - name
              defaultClass:
                description: The class of instances that pick none.
                type: string
              healthCheckExprs:
                description: How to judge the health of children of custom kinds.
                type: array
                items:
                  type: object
                  required:
                  - apiVersion
                  - current
                  properties:
                    apiVersion:
                      description: The kind's group and version; only the group is compared.
                      type: string
                    kind:
                      description: The kind; every kind of the group when absent.
                      type: string
                    current:
                      description: True when the object is healthy.
                      type: string
                    failed:
                      description: True when the object has failed; tested before current.
                      type: string
                    inProgress:
                      description: True while the object is still changing; tested first.
                      type: string
              interval:
                description: How often the Stack and each instance are checked when nothing changes.
                type: string
                default: 10m
                pattern: "^([0-9]+(\\.[0-9]+)?(ms|s|m|h))+$"
              path:
                description: The folder of the source that holds .registry; its root when absent.
                type: string
              reclaimPolicy:
                description: "Whether children go with an instance, unless it or its class says otherwise."
                type: string
                default: Delete
                enum:
                - Delete
                - Retain
              scope:
                description: "The scope of the kind, in place of the package's."
                type: string
                enum:
                - Namespaced
                - Cluster
              serviceAccountName:
                description: "The account, in the Stack's namespace, that writes the CRD and all children."
                type: string
              sourceRef:
                description: The source that holds the package.
                type: object
                required:
                - kind
                - name
                properties:
                  apiVersion:
                    description: The object's API group and version.
                    type: string
                  kind:
                    description: The object's kind.
                    type: string
                    enum:
                    - OCIRepository
                    - GitRepository
                    - Bucket
                    - ExternalArtifact
                  name:
                    description: The object's name.
                    type: string
                  namespace:
                    description: The object's namespace; that of the referring object when absent.
                    type: string
              suspend:
                description: Stops all work on the Stack and its instances.
                type: boolean
          status:
            description: What was last observed.
            type: object
            properties:
              conditions:
                description: The object's state; Ready sums it up.
                type: array
                items:
                  type: object
                  required:
                  - lastTransitionTime
                  - message
                  - reason
                  - status
                  - type
                  properties:
                    type:
                      description: "The aspect, such as Ready."
                      type: string
                      pattern: "^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?(([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9])$"
                      maxLength: 316
                    status:
                      description: Whether it holds.
                      type: string
                      enum:
                      - "True"
                      - "False"
                      - Unknown
                    reason:
                      description: "Why, as one CamelCase word."
                      type: string
                      pattern: "^[A-Za-z]([A-Za-z0-9_,:]*[A-Za-z0-9_])?$"
                      minLength: 1
                      maxLength: 1024
                    message:
                      description: "Why, for a person."
                      type: string
                      maxLength: 32768
                    observedGeneration:
                      description: The generation that the condition was written for.
                      type: integer
                      format: int64
                      minimum: 0
                    lastTransitionTime:
                      description: "When the status, reason or message last changed."
                      type: string
                      format: date-time
              instanceKind:
                description: "The kind that is offered, as Kind.group."
                type: string
              inventory:
                description: The CustomResourceDefinition that was applied.
                type: object
                required:
                - entries
                properties:
                  entries:
                    description: "The objects, in the order they were applied."
                    type: array
                    items:
                      type: object
                      required:
                      - id
                      - v
                      properties:
                        id:
                          description: "The object, as namespace_name_group_kind."
                          type: string
                        v:
                          description: "Its API version, without the group."
                          type: string
              lastAppliedDigest:
                description: Stands for the objects that were last applied to their end.
                type: string
              lastAppliedRevision:
                description: The last source revision that was handed to the instances.
                type: string
              lastHandledReconcileAt:
                description: The last value of the requestedAt annotation that was acted on.
                type: string
              observedGeneration:
                description: The last generation that was reconciled to its end.
                type: integer
                format: int64
            default:
              observedGeneration: -1
          apiVersion:
            type: string
          kind:
            type: string
        description: "Offers a new kind, whose objects each become the objects of a kustomize folder."
